import { ofModels, useQuery } from "../api/hooks";
import { counted, percent, range, shown } from "../format";
import { DataTable, type Field } from "../parts/DataTable";
import { Pending } from "../parts/Status";
import { Swatch } from "../plot/Legend";
import { selecting, useApp } from "../state/app";
import { Concordance } from "../tokens/Concordance";
import { clusterColour, membersOf } from "../tokens/tokens";
import type { CloudProps } from "./Clusters";

const SHAKY = 0.5;

export function Trust({ sample, cloud }: CloudProps) {
  const { view, update, theme } = useApp();
  const structure = useQuery("structure", cloud.levels ? null : ofModels(view.options))?.data;
  const query = useQuery("stability", { options: view.options, model: cloud.name });
  if (!query?.data) return <Pending query={query} doing="Trying other models and samples" />;
  const { clusters, tokens } = query.data;
  type Row = (typeof clusters)[0];
  const measure = (name: "across_models" | "across_resamples"): Field<Row> => ({
    ...{ name, heading: name.replace("across_", ""), numeric: true },
    value: (row) => row[name],
    cell: (row) => (row[name] === null ? "" : percent(row[name])),
  });
  const fields: Field<Row>[] = [
    {
      name: "cluster",
      value: ({ cluster, name }) => `${cluster}. ${name}`,
      cell: ({ cluster, name }) => (
        <button class="link" onClick={() => update(selecting(membersOf(cloud).get(cluster)!))}>
          <Swatch colour={clusterColour(cluster, theme)} />
          <bdi>{`${cluster}. ${name.split(", ").slice(0, 3).join(", ")}`}</bdi>
        </button>
      ),
    },
    measure("across_models"),
    measure("across_resamples"),
    {
      name: "verdict",
      value: (row) => [row.verdict, row.flag].filter(Boolean).map(shown).join(", "),
    },
  ];
  const shaky = range(sample.ids.length).filter((row) =>
    tokens.some(({ values }) => values[row] !== null && Number(values[row]) < SHAKY),
  );
  const withMeasures = { ...sample, columns: [...tokens, ...sample.columns] };
  return (
    <>
      <p role="status">{(cloud.levels ?? structure)?.verdict}</p>
      <DataTable name="stability" rows={clusters} fields={fields}>
        <button
          title="Tokens that keep their cluster in under half of the models or of the resamples"
          disabled={!shaky.length}
          onClick={() => update(selecting(shaky))}
        >
          Select {counted(shaky.length, "unstable token")}
        </button>
      </DataTable>
      <Concordance sample={withMeasures} cloud={cloud} />
    </>
  );
}
