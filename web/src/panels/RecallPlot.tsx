import { max } from "d3-array";
import { useCallback, useMemo } from "preact/hooks";
import type { Relevance, Thresholds } from "../api/types";
import { counted, percent } from "../format";
import { Chart, type Scene } from "../plot/Chart";
import type { Size } from "../plot/Figure";
import { type Label, placeLabels } from "../plot/labels";
import { colourKey } from "../plot/styling";
import { selecting, useApp } from "../state/app";
import type { Theme } from "../state/theme";
import { Concordance } from "../tokens/Concordance";
import { cloudVariables, clusterColour, pickingWords } from "../tokens/tokens";
import type { CloudProps } from "./Clusters";

const [LEFT, RIGHT, TOP, BOTTOM] = [48, 22, 32, 40];
const TICKS = [0, 0.25, 0.5, 0.75, 1];

interface Props extends CloudProps {
  answer: Relevance;
  limits: Required<Thresholds>;
}

/** Each context word of each cluster, by its precision and recall. */
export function RecallPlot({ sample, cloud, answer, limits }: Props) {
  const { view, update, theme } = useApp();
  const { recall, precision, ignore_noise, more_tokens_than } = limits;
  const rows = useMemo(() => {
    const taken = new Set(answer.relevant.map((row) => `${row.cluster} ${row.word}`));
    const others = answer.candidates.filter(
      (row) =>
        !taken.has(`${row.cluster} ${row.word}`) &&
        row.tokens > more_tokens_than &&
        (row.cluster || !ignore_noise),
    );
    return [...answer.relevant.toSorted((a, b) => b.f_score - a.f_score), ...others];
  }, [answer, ignore_noise, more_tokens_than]);

  const scene = useCallback(
    ({ width, height }: Size, theme: Theme): Scene => {
      const x = (share: number) => LEFT + share * (width - LEFT - RIGHT);
      const y = (share: number) => height - BOTTOM - share * (height - TOP - BOTTOM);
      const most = max(rows, (row) => row.tokens) ?? 1;
      const points = {
        x: rows.map((row) => x(row.precision)),
        y: rows.map((row) => y(row.recall)),
        radius: rows.map((row) => 2 + 7 * Math.sqrt(row.tokens / most)),
      };
      const picked = (k: number) => view.pickedWords.includes(rows[k].word);
      const labels = answer.relevant.map((_, k): Label => ({
        anchor: k,
        texts: [rows[k].word],
        place: "beside",
        style: { colour: theme.ink, size: 11, bold: picked(k) },
      }));
      const placed = placeLabels(labels, points, { width, height: height - BOTTOM });
      const about = (k: number) => ({
        choose: () => update(pickingWords(cloud, [rows[k].word])),
        tip: () =>
          `${rows[k].word} in cluster ${rows[k].cluster}: ${counted(rows[k].tokens, "token")}, ` +
          `recall ${percent(rows[k].recall)}, precision ${percent(rows[k].precision)}`,
      });
      const dots = points.radius.map((r, k) => ({
        x: points.x[k] - r,
        y: points.y[k] - r,
        width: 2 * r,
        height: 2 * r,
        ...about(k),
      }));
      return {
        regions: [...placed.map((spot) => ({ ...spot, ...about(spot.label.anchor) })), ...dots],
        draw(painter) {
          const quiet = { colour: theme.faint, size: 11, align: "middle" as const };
          const cross = (across: number, up: number, colour: string, dashed?: boolean) => {
            painter.line([[x(across), y(0)], [x(across), y(1)]], colour, dashed); // prettier-ignore
            painter.line([[x(0), y(up)], [x(1), y(up)]], colour, dashed); // prettier-ignore
          };
          for (const tick of TICKS) {
            cross(tick, tick, theme.rule);
            painter.text(percent(tick), x(tick), y(0) + 12, quiet);
            painter.text(percent(tick), LEFT - 5, y(tick), { ...quiet, align: "end" });
          }
          cross(precision, recall, theme.ink, true);
          painter.text("precision", x(0.5), height - 10, quiet);
          painter.text("recall", 8, y(0.5), { ...quiet, upright: true });
          for (let k = rows.length - 1; k >= 0; k--) {
            const strong = view.pickedWords.length ? picked(k) : k < answer.relevant.length;
            painter.marks(
              points,
              [k],
              0,
              clusterColour(rows[k].cluster, theme),
              strong ? 0.9 : 0.2,
            );
          }
          for (const spot of placed) {
            painter.text(spot.text, spot.x + 2, spot.y + spot.height / 2, {
              ...spot.label.style,
              halo: theme.paper,
            });
          }
        },
      };
    },
    [rows, answer, cloud, recall, precision, view.pickedWords, update],
  );
  return (
    <>
      <Chart
        name={`${sample.name}: recall and precision`}
        scene={scene}
        keyEntries={colourKey(cloudVariables(cloud)[0], theme)}
        onReset={() => update(selecting([]))}
      />
      <div class="short">
        {view.pickedWords.length ? (
          <Concordance sample={sample} cloud={cloud} />
        ) : (
          <p class="aside">
            Click a word to select its tokens and read their lines here. Double-click to reset.
          </p>
        )}
      </div>
    </>
  );
}
