import { useMemo } from "preact/hooks";
import { ofSample, useQuery } from "../api/hooks";
import type { Collocate } from "../api/types";
import { range, shown, whole } from "../format";
import { DataTable, type Field } from "../parts/DataTable";
import { Pending } from "../parts/Status";
import { Formula } from "../parts/Term";
import { useApp } from "../state/app";
import { pickingWords, wordCounts } from "../tokens/tokens";
import type { CloudProps } from "./Clusters";

type Row = Partial<Collocate> & { word: string; tokens: number };

/** The context words of the selection, or of all tokens, with their association with the target. */
export function WordTable({ sample, cloud }: CloudProps) {
  const { view, update } = useApp();
  const query = useQuery("collocates", ofSample(view.options));
  const collocates = query?.data;
  const rows = useMemo(() => {
    const known = new Map(collocates?.words.map((row) => [row.word, row]));
    const counts = wordCounts(
      cloud,
      view.selection.length ? view.selection : range(cloud.x.length),
    );
    const listed = [...counts].map(([word, tokens]): Row => ({ ...known.get(word), word, tokens }));
    return listed.sort((a, b) => b.tokens - a.tokens);
  }, [collocates, cloud, view.selection]);
  if (!collocates) return <Pending query={query} doing="Counting" />;

  const choose = (word: string) => update(pickingWords(cloud, [word]));
  const number = (name: keyof Row, heading: string, about: string): Field<Row> => ({
    ...{ name, heading, about, numeric: true },
    value: (row) => row[name],
  });
  const pmi = (reach: 4 | 10): Field<Row> => ({
    ...number(`pmi_${reach}`, `PMI ±${reach}`, "PMI"),
    cell: (row) => {
      const [value, totals] = [row[`pmi_${reach}`], collocates.totals[0]];
      if (value == null || !totals) return shown(value);
      const [a, k] = [row[`count_${reach}`]!, row[`word_total_${reach}`]!].map(whole);
      const [r, n] = [totals[`target_total_${reach}`], totals[`total_${reach}`]].map(whole);
      const text = `ln(${a} together × ${n} pairs / (${r} with ${sample.name} × ${k} with ${row.word})) = ${shown(value)}`;
      return <Formula text={text}>{shown(value)}</Formula>;
    },
  });
  const together = (reach: number) =>
    `How often it stands within ${reach} words of the target, in the whole corpus.`;
  const fields: Field<Row>[] = [
    {
      name: "word",
      value: (row) => row.word,
      cell: ({ word }) => (
        <button class="link" onClick={() => choose(word)}>
          <bdi>{word}</bdi>
        </button>
      ),
    },
    number("tokens", "tokens", "How many of these tokens have it as a context word."),
    pmi(4),
    number("count_4", "count ±4", together(4)),
    pmi(10),
    number("count_10", "count ±10", together(10)),
    number("frequency", "frequency", "How often it occurs in the whole corpus."),
  ];
  return (
    <DataTable name={`${sample.name} context words`} rows={rows} fields={fields}>
      <h3>Words of {view.selection.length ? "the selection" : "all tokens"}</h3>
    </DataTable>
  );
}
