import { useState } from "preact/hooks";
import { ofModels, useQueries, useQuery } from "../api/hooks";
import type { Cloud } from "../api/types";
import { counted, modelTitle, percent, whole } from "../format";
import { Pending } from "../parts/Status";
import { Term } from "../parts/Term";
import { Bars } from "../plot/Bars";
import { colourKey, type Variable } from "../plot/styling";
import { Violins } from "../plot/Violins";
import { selecting, useApp } from "../state/app";
import { RECOMMENDED } from "../state/view";
import { cloudVariables, membersOf, metadataOf, tellingColumn } from "../tokens/tokens";
import type { CloudProps } from "./Clusters";

function sizes(cloud: Cloud) {
  const [noise, lost] = [0, null].map((key) => membersOf(cloud).get(key)?.length ?? 0);
  return { noise, lost, modelled: cloud.x.length - lost };
}

export function Density({ sample, cloud }: CloudProps) {
  const { view, update, theme } = useApp();
  const [by, setBy] = useState(tellingColumn(sample)?.name);
  const query = useQuery("models", ofModels(view.options));
  const names = query?.data ? [RECOMMENDED, ...query.data.medoids.map(({ name }) => name)] : [];
  const clouds = useQueries("cloud", names.map((model) => ({ options: view.options, model }))); // prettier-ignore
  const column = metadataOf(sample).find(({ name }) => name === by);
  const violins = (variable: Variable) => (
    <Violins
      name={`eps by ${variable.name}`}
      values={cloud.eps}
      groups={colourKey(variable, theme)}
      onChoose={({ members }) => update(selecting(members))}
    />
  );
  const bars = clouds.flatMap(({ data }) => {
    if (!data) return [];
    const { noise, lost, modelled } = sizes(data);
    return {
      label: modelTitle(data.name),
      bold: data.name === cloud.name,
      parts: [
        { value: noise, colour: theme.missing },
        { value: modelled - noise, colour: theme.categories[0], alpha: 0.3 },
      ],
      note: percent(noise / modelled),
      tip: `${whole(noise)} noise, ${whole(modelled - noise)} in clusters, ${whole(lost)} lost. Click to open.`,
      choose: () => update({ model: data.name }),
    };
  });
  const { modelled, noise } = sizes(cloud);
  return (
    <div class="scroll sections">
      <p>
        {counted(modelled, "modelled token")}, {whole(noise)} of them <Term of="noise" />, and{" "}
        {counted(cloud.words.length, "context word")}.
      </p>
      <h3>
        <Term of="eps">Eps</Term> by cluster <span class="aside">further left is denser</span>
      </h3>
      {violins(cloudVariables(cloud)[0])}
      {column && (
        <>
          <h3>
            Eps by{" "}
            <select
              aria-label="Eps by"
              value={by}
              onChange={(event) => setBy(event.currentTarget.value)}
            >
              {metadataOf(sample).map(({ name }) => (
                <option key={name} value={name}>
                  {name}
                </option>
              ))}
            </select>
          </h3>
          {violins(column)}
        </>
      )}
      <h3>
        Noise in each <Term of="medoid" />
      </h3>
      {bars.length ? (
        <Bars name="Noise in each medoid" bars={bars} />
      ) : (
        <Pending query={query} doing="Comparing models" />
      )}
    </div>
  );
}
