import { useMemo, useState } from "preact/hooks";
import { useLatest, useQuery } from "../api/hooks";
import type { ClusterWord, Relevance as Answer, Thresholds } from "../api/types";
import { DataTable, type Field } from "../parts/DataTable";
import { Notice, Pending } from "../parts/Status";
import { Term } from "../parts/Term";
import { Heatmap } from "../plot/Heatmap";
import { useApp } from "../state/app";
import { clusterColour } from "../tokens/tokens";
import type { CloudProps } from "./Clusters";
import { RecallPlot } from "./RecallPlot";

const USUAL: Required<Thresholds> = {
  more_tokens_than: 2,
  recall: 0.5,
  precision: 0.5,
  both: false,
  ignore_noise: true,
};
const VIEWS = ["Plot", "Distances", "Table", "Messages"];

const FIELDS: Field<ClusterWord>[] = [
  { name: "word", value: (row) => row.word },
  { name: "cluster", value: (row) => row.cluster, numeric: true },
  {
    name: "tokens",
    value: (row) => row.tokens,
    numeric: true,
    about: "How many of the cluster's tokens have it (TP).",
  },
  { name: "recall", value: (row) => row.recall, numeric: true },
  { name: "precision", value: (row) => row.precision, numeric: true },
  {
    name: "F",
    value: (row) => row.f_score,
    numeric: true,
    about: "The harmonic mean of recall and precision.",
  },
];

/** Which context words mark which cluster. */
export function Relevance({ sample, cloud }: CloudProps) {
  const { cache, view, update } = useApp();
  const fixed = cache.backend.kind === "saved";
  const [shown, setShown] = useState(VIEWS[0]);
  const query = useQuery("relevance", {
    options: view.options,
    model: cloud.name,
    thresholds: view.thresholds,
  });
  const answer = useLatest(query);
  const limits = { ...USUAL, ...view.thresholds };
  const set = (change: Thresholds) => {
    const entries = Object.entries({ ...limits, ...change }) as [keyof Thresholds, unknown][];
    update({
      thresholds: Object.fromEntries(entries.filter(([name, value]) => value !== USUAL[name])),
    });
  };
  const number = (
    name: "more_tokens_than" | "recall" | "precision",
    label: string,
    max?: number,
  ) => (
    <input
      {...{ type: "number", min: 0, max, step: max ? 0.05 : 1, "aria-label": label }}
      disabled={fixed}
      defaultValue={limits[name]}
      onInput={({ currentTarget: { valueAsNumber: value } }) =>
        value >= 0 && value <= (max ?? 1e6) && set({ [name]: value })
      }
    />
  );
  const contested = answer?.relevant.filter((row) => row.also!.length) ?? [];

  const body = () => {
    if (!answer) return <Pending query={query} doing="Finding the relevant words" />;
    if (limits.ignore_noise && !cloud.clusters.some(({ cluster }) => cluster)) {
      return (
        <Notice>
          <p>All tokens are noise in this model, so no cluster has words.</p>
          <button onClick={() => set({ ignore_noise: false })}>Show the words of the noise</button>
        </Notice>
      );
    }
    if (shown === "Plot") return <RecallPlot {...{ sample, cloud, answer, limits }} />;
    if (shown === "Distances") return <Distances answer={answer} />;
    if (shown === "Table")
      return (
        <DataTable name={`${sample.name} relevant words`} rows={answer.relevant} fields={FIELDS} />
      );
    if (!contested.length) return <Notice>No word is relevant to more than one cluster.</Notice>;
    return (
      <ul class="scroll messages">
        {contested.map(({ word, cluster, also }) => (
          <li key={word}>
            <b dir="auto">{word}</b> is also relevant to cluster {also!.join(" and ")}; it went to
            cluster {cluster}, where its F is highest.
          </li>
        ))}
      </ul>
    );
  };
  return (
    <>
      <div
        class="bar thresholds"
        title={fixed ? "A saved page holds these thresholds only." : undefined}
      >
        <Term of="relevant">Relevant</Term> if in over {number("more_tokens_than", "Tokens")}{" "}
        tokens, with <Term of="recall" /> ≥ {number("recall", "Recall", 1)}
        <select
          aria-label="Or, or and"
          disabled={fixed}
          value={limits.both ? "and" : "or"}
          onChange={(e) => set({ both: e.currentTarget.value === "and" })}
        >
          <option>or</option>
          <option>and</option>
        </select>
        <Term of="precision" /> ≥ {number("precision", "Precision", 1)}
      </div>
      <div class="bar">
        <div class="segments">
          {VIEWS.map((name) => (
            <button key={name} aria-pressed={name === shown} onClick={() => setShown(name)}>
              {name === "Messages" ? `Messages (${contested.length})` : name}
            </button>
          ))}
        </div>
        <span class="grow" />
        <label>
          <input
            type="checkbox"
            checked={limits.ignore_noise}
            onChange={() => set({ ignore_noise: !limits.ignore_noise })}
          />
          ignore <Term of="noise" />
        </label>
      </div>
      {body()}
    </>
  );
}

function Distances({ answer }: { answer: Answer }) {
  const { theme } = useApp();
  const headings = useMemo(() => {
    const clusters = new Map(answer.relevant.map((row) => [row.word, row.cluster]));
    return answer.compared.map((word) => ({
      label: word,
      title: word,
      colour: clusterColour(clusters.get(word)!, theme),
    }));
  }, [answer, theme]);
  if (headings.length < 2)
    return (
      <Notice>Fewer than two words are relevant. Lower the thresholds to compare some.</Notice>
    );
  return (
    <>
      <p class="aside">
        <Term of="cosine distance">Cosine distances</Term> between the{" "}
        {headings.length < answer.relevant.length && `${headings.length} most `}relevant words, by
        cluster. A block of strong colour is a set of words that are used alike.
      </p>
      <Heatmap
        name="Distances between relevant words"
        headings={headings}
        distances={answer.distances}
      />
    </>
  );
}
