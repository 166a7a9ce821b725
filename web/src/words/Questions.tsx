import { useMemo } from "preact/hooks";
import { useQuery } from "../api/hooks";
import type { Column, Space } from "../api/types";
import { shown } from "../format";
import { Choice, listOf, Text, useField } from "../parts/Form";
import { ResultTable } from "../parts/ResultTable";
import { Notice, Pending } from "../parts/Status";
import { Formula, Term } from "../parts/Term";
import { Heatmap } from "../plot/Heatmap";
import { wordCell } from "./WordLink";

export interface WordProps {
  space: Space;
  word: string;
}

const valuesOf = (columns: Column[] | undefined, name: string) =>
  columns?.find((column) => column.name === name)?.values ?? [];

function useNearest(props: WordProps, count: number) {
  return valuesOf(useQuery("neighbours", props)?.data, "word").slice(0, count).map(String);
}

export function Neighbours({ space, word }: WordProps) {
  const query = useQuery("neighbours", { space, word });
  const [, setWord] = useField("word");
  if (!query?.data) return <Pending query={query} doing="Making the vectors" onWord={setWord} />;
  const same = valuesOf(query.data, "same_vector");
  const columns = query.data.filter(({ name }) => name !== "same_vector" || same.includes(true));
  return <ResultTable name={`${word} neighbours`} columns={columns} cells={{ word: wordCell }} />;
}

export function Analogy({ space }: WordProps) {
  const words = [useField("a")[0], useField("b")[0], useField("c")[0]];
  const [[method], [inputs]] = [useField("analogy", "additive"), useField("inputs")];
  const asked = { space, words, method, inputs: !!inputs };
  const query = useQuery("analogy", words.every(Boolean) ? asked : null);
  return (
    <>
      <div class="controls">
        <Text name="a" label="As" hint="man" size={9} />
        <Text name="b" label="is to" hint="king" size={9} />
        <Text name="c" label="so" hint="woman" size={9} />
        <span class="aside">is to…</span>
      </div>
      <div class="controls">
        <Choice name="analogy" label="Method" choices={["additive", "multiplicative"]} />
        <Choice
          name="inputs"
          label="The three words"
          choices={[
            ["", "left out"],
            ["yes", "may be answers"],
          ]}
        />
      </div>
      {!query ? (
        <Notice>Fill in three words. Analogies need vectors from many millions of words.</Notice>
      ) : query.data ? (
        <ResultTable name="analogy" columns={query.data} cells={{ word: wordCell }} />
      ) : (
        <Pending query={query} doing="Searching" onWord={null} />
      )}
    </>
  );
}

export function Distances({ space, word }: WordProps) {
  const usual = [word, ...useNearest({ space, word }, 9)].join(", ");
  const [list] = useField("list", usual);
  const words = useMemo(() => listOf(list), [list]);
  const headings = useMemo(() => words.map((label) => ({ label, title: label })), [words]);
  const query = useQuery("word_distances", words.length > 1 ? { space, words } : null);
  const found = query?.data;
  return (
    <>
      <div class="controls">
        <Text name="list" label="Words" usual={usual} size={60} />
      </div>
      {found ? (
        <>
          <p class="aside">
            The <Term of="cosine distance" /> of each pair; closer ones are darker.
            {found.odd && ` The odd one out is “${found.odd}”.`}
            {found.same.map((pair) => ` “${pair.join("” and “")}” merely share one vector.`)}
          </p>
          <Heatmap name="Distances between words" headings={headings} distances={found.distances} />
        </>
      ) : query ? (
        <Pending query={query} doing="Comparing" onWord={null} />
      ) : (
        <Notice>Type two words or more, with commas between.</Notice>
      )}
    </>
  );
}

export function SharedContexts({ space, word }: WordProps) {
  const [usual = ""] = useNearest({ space, word }, 1);
  const [other] = useField("other", usual);
  const query = useQuery("shared_contexts", other ? { space, word, other } : null);
  const found = query?.data;
  const formula = (side: number) => (value: string, row: number) => (
    <Formula text={found!.formulas[row][side]}>{value}</Formula>
  );
  return (
    <>
      <div class="controls">
        <Text name="other" label={`${word} and`} usual={usual} />
      </div>
      {found ? (
        <>
          <p class="aside">
            The contexts that both words attract in this corpus, with each word’s <Term of="PMI" />;
            point at a value for its formula, in which near words count more. The contributions add
            up to their <Term of="similarity" /> by counts, {shown(found.similarity)}.
          </p>
          <ResultTable
            name="shared contexts"
            columns={found.table}
            cells={{ context: wordCell, word: formula(0), other: formula(1) }}
          />
        </>
      ) : (
        <Pending query={query} doing="Counting" onWord={null} />
      )}
    </>
  );
}
