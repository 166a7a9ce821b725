import type { Corpus, Space } from "../api/types";
import { wholeOrText } from "../format";
import { Choice, Text, useField } from "../parts/Form";
import { Tabs } from "../parts/Tabs";
import { opening, useApp } from "../state/app";
import { NeighbourMap, Network } from "../words/Maps";
import { Analogy, Distances, Neighbours, SharedContexts } from "../words/Questions";

const METHODS = [
  ["svd", "counts with SVD"],
  ["skipgram", "word2vec skip-gram"],
  ["cbow", "word2vec CBOW"],
  ["ppmi", "counts (PPMI)"],
];

/** A word among the others, by its vector. */
export function WordPage({ corpus }: { corpus: Corpus }) {
  const { update } = useApp();
  const methods = [...(corpus.vectors ? [["given", "your file"]] : []), ...METHODS];
  const layers = ["norm", "lemma", "type", "stem", "form", ...corpus.info.own_layers];
  const usual = corpus.suggestions[0]?.replace(/\/[A-Z]+$/, "") ?? "";
  const [[word], [method], [layer], [least]] = [
    useField("word", usual),
    useField("method", methods[0][0]),
    useField("layer", layers[0]),
    useField("min_count"),
  ];
  const space: Space = { method, layer, ...(least && { min_count: wholeOrText(least) }) };
  const props = { space, word };
  const lines = () => update({ page: "concordance", panel: "", form: { query: word } });
  return (
    <main class="split narrow">
      <section class="card">
        <div class="controls">
          <Text name="word" label="Like the word" usual={usual} />
          <button onClick={lines}>Its lines</button>
          <button onClick={() => update(opening({ words: [word] }))}>Its clouds</button>
        </div>
        <div class="controls">
          <Choice name="method" label="Vectors" choices={methods} />
          {method !== "given" && (
            <>
              <Choice name="layer" label="Layer" choices={layers} />
              <Text name="min_count" label="Least frequency" hint="auto" size={4} />
            </>
          )}
        </div>
        <Neighbours {...props} />
      </section>
      <Tabs
        panels={{
          Map: <NeighbourMap {...props} />,
          Network: <Network {...props} key={word} />,
          Analogy: <Analogy {...props} />,
          "Heat map": <Distances {...props} />,
          "Shared contexts": <SharedContexts {...props} />,
        }}
      />
    </main>
  );
}
