import { useQuery } from "../api/hooks";
import { downloadTable } from "../download";
import { Notice, Pending } from "../parts/Status";
import { Term } from "../parts/Term";
import { Bars } from "../plot/Bars";
import { useApp } from "../state/app";
import { clusterTitle } from "../tokens/tokens";
import type { CloudProps } from "./Clusters";

const WHOSE = { token: "first token", other: "second token", both: "both" };

/** Takes apart the similarity of the two selected tokens, or of the one with its cluster. */
export function Explanation({ sample, cloud }: CloudProps) {
  const { view, theme } = useApp();
  const rows = view.selection;
  const ids = rows.map((row) => sample.ids[row]);
  const lost = rows.find((row) => cloud.reasons[row]);
  const query = useQuery(
    "explain",
    lost === undefined ? { options: view.options, model: cloud.name, ids } : null,
  );
  if (lost !== undefined) {
    return (
      <Notice>
        <p>
          <bdi>{sample.ids[lost]}</bdi> is <Term of="lost" /> in this model, because{" "}
          {cloud.reasons[lost]}.
        </p>
      </Notice>
    );
  }
  if (!query?.data) return <Pending query={query} doing="Explaining" />;

  const { similarity, words } = query.data;
  const cluster = cloud.clusters.find((c) => c.cluster === query.data!.cluster);
  const colours = {
    both: theme.categories[2],
    token: theme.categories[0],
    other: theme.categories[1],
  };
  // In the sense model, what no single word decides would dwarf the other bars.
  const single = cloud.levels ? words.filter(({ word }) => !word.startsWith("(")) : words;
  const bars = single.map(({ word, contribution, of }) => ({
    label: word,
    parts: [{ value: contribution, colour: colours[of] }],
    note: (cluster ? "" : `${WHOSE[of]}  `) + contribution.toFixed(3),
  }));
  const table = words.map(({ word, contribution, of }) => [word, contribution, of]);
  return (
    <>
      <div class="bar">
        <h3 class="grow">
          <Term of="similarity">Similarity</Term> {similarity.toFixed(2)}{" "}
          {!cluster && "between these two tokens"}
          {cluster?.cluster === 0 && "with the other tokens, on average"}
          {!!cluster?.cluster && (
            <>
              with {cloud.cluster[rows[0]] ? "its cluster" : "the nearest cluster"},{" "}
              <bdi>{clusterTitle(cluster)}</bdi>
            </>
          )}
        </h3>
        <button onClick={() => downloadTable("explanation", ["word", "contribution", "of"], table)}>
          TSV
        </button>
      </div>
      <p class="aside">
        {cloud.levels
          ? "What each word of the line adds: the similarity that is lost when the line is read without it."
          : "What each context word adds; the bars sum to the similarity. A word counts if the other side has it, or has words that are used like it."}
      </p>
      <div class="scroll">
        <Bars name="Contributions of context words" bars={bars} />
      </div>
    </>
  );
}
