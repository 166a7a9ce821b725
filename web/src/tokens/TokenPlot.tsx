import { useMemo } from "preact/hooks";
import { useQuery } from "../api/hooks";
import type { Cloud, Sample } from "../api/types";
import { modelTitle, shown } from "../format";
import { channelsOf } from "../plot/Controls";
import type { Label } from "../plot/labels";
import { Swatch } from "../plot/Legend";
import { Scatter } from "../plot/Scatter";
import { keyEntriesOf, styleMarks, type Variable } from "../plot/styling";
import { selecting, useApp } from "../state/app";
import type { Theme } from "../state/theme";
import { Line } from "./Line";
import * as tokens from "./tokens";

export const TOKEN_STYLES = {
  colour: "colour",
  shape: "shape",
  size: "size",
  opacity: "opacity",
} as const;

const MOST_NAMED = 30;
const MOST_LISTED_WORDS = 40;

export function useTokenChannels(variables: Variable[]) {
  const { colour, shape, size, opacity } = useApp().view;
  return useMemo(
    () => channelsOf(variables, { colour, shape, size, opacity }),
    [variables, colour, shape, size, opacity],
  );
}

interface Props {
  sample: Sample;
  cloud: Cloud;
  /** Those that do not come from the cloud itself. */
  variables: Variable[];
  small?: boolean;
}

export function TokenPlot({ sample, cloud, variables, small }: Props) {
  const { view, update, theme, hoveredToken } = useApp();
  const all = useMemo(() => [...tokens.cloudVariables(cloud), ...variables], [cloud, variables]);
  const channels = useTokenChannels(all);
  const styles = useMemo(() => {
    const marks = styleMarks(cloud.x.length, channels, theme);
    if (!channels.size)
      cloud.copies.forEach((n, i) => (marks.size[i] = Math.min(2, (n ?? 1) ** 0.25)));
    return marks;
  }, [cloud, channels, theme]);
  const byCluster = channels.colour?.name === "cluster";
  const labels = useMemo(
    () => labelsOf(cloud, theme, !!small, byCluster),
    [cloud, theme, small, byCluster],
  );
  const keyEntries = useMemo(() => keyEntriesOf(channels, theme), [channels, theme]);
  return (
    <Scatter
      name={`${sample.name}: ${modelTitle(cloud.name)}`}
      {...{ x: cloud.x, y: cloud.y, styles, labels, keyEntries }}
      selection={view.selection}
      onSelect={(rows) => update(selecting(rows))}
      hovered={hoveredToken}
      tooltip={(row) => <TokenTip {...{ sample, cloud, row, small }} />}
    />
  );
}

function labelsOf(cloud: Cloud, theme: Theme, small: boolean, byCluster: boolean): Label[] {
  const named = cloud.clusters.filter(({ cluster }) => cluster).slice(0, MOST_NAMED);
  const labels: Label[] = named.map(({ cluster, name }) => {
    const members = tokens.membersOf(cloud).get(cluster)!;
    const upTo = (count: number) => `${cluster}. ${name.split(", ").slice(0, count).join(", ")}`;
    return {
      anchor: tokens.middleOf(cloud, members),
      texts: [...(small || named.length > 10 ? [] : [upTo(3), upTo(2)]), upTo(1), String(cluster)],
      style: { colour: theme.ink, size: small ? 11 : 13, bold: !small },
      place: "near",
      dot: byCluster ? tokens.clusterColour(cluster, theme) : undefined,
      members,
    };
  });
  const seen = new Set<string>();
  const fewest = Math.max(small ? 8 : 3, cloud.x.length / 200);
  cloud.copies.forEach((copies, anchor) => {
    if (!copies || copies < fewest) return;
    const spot = `${cloud.x[anchor]} ${cloud.y[anchor]}`;
    if (seen.has(spot)) return;
    seen.add(spot);
    const style = { colour: theme.faint, size: 11 };
    labels.push({ anchor, texts: [`×${copies}`], style, place: "beside" });
  });
  return labels;
}

function TokenTip({ sample, cloud, row, small }: Omit<Props, "variables"> & { row: number }) {
  const { view, theme } = useApp();
  const asked = { options: view.options, model: cloud.name, thresholds: view.thresholds };
  const relevance = useQuery("relevance", small ? null : asked)?.data;
  const relevant = new Set(relevance?.relevant.map(({ word }) => word));
  const cluster = cloud.clusters.find((c) => c.cluster === cloud.cluster[row]);
  const nearest = cloud.clusters.find((c) => c.cluster === cloud.nearest[row]);
  const words = tokens.wordsOf(cloud, row);
  const column = tokens.tellingColumn(sample);
  return (
    <>
      <div class="aside">
        <bdi>{sample.ids[row]}</bdi>
        {column && column.name !== "document" && ` · ${column.name}: ${shown(column.values[row])}`}
        {(cloud.copies[row] ?? 0) > 1 && ` · one of ${cloud.copies[row]} on this spot`}
      </div>
      <Line sample={sample} row={row} cloud={cloud} wrapped />
      <div>
        <Swatch colour={tokens.clusterColour(cloud.cluster[row], theme)} />
        {cluster ? (
          <bdi>
            {tokens.clusterTitle(cluster)}
            {!cluster.cluster && nearest?.cluster
              ? `; nearest is ${tokens.clusterTitle(nearest)}`
              : ""}
          </bdi>
        ) : (
          `Lost, because ${cloud.reasons[row]}.`
        )}
      </div>
      {!small && words.length > 0 && (
        <div class="aside context-words">
          Context words:{" "}
          {words
            .slice(0, MOST_LISTED_WORDS)
            .map((word, k) => [
              k > 0 && ", ",
              <bdi key={word}>{relevant.has(word) ? <b>{word}</b> : word}</bdi>,
            ])}
          {words.length > MOST_LISTED_WORDS && ", …"}
        </div>
      )}
    </>
  );
}
