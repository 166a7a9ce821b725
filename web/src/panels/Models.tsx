/** The panels beside the map of models. */

import { useMemo } from "preact/hooks";
import type { Medoid, Models } from "../api/types";
import { modelTitle, percent, range, shown } from "../format";
import { explanationOf } from "../glossary";
import { DataTable, type Field } from "../parts/DataTable";
import { Term } from "../parts/Term";
import { Bars } from "../plot/Bars";
import { binsOf, varies } from "../plot/styling";
import { toggled, useApp } from "../state/app";

interface Props {
  word: string;
  models: Models;
}

/** Values of one parameter add up; different parameters narrow each other. */
export function Choices({ models }: Props) {
  const { view, update } = useApp();
  const parameters = models.parameters.filter(varies);
  const pick = (name: string, value: string) => {
    const pickedValues = {
      ...view.pickedValues,
      [name]: toggled(view.pickedValues[name] ?? [], [value]),
    };
    const active = parameters.filter((parameter) => pickedValues[parameter.name]?.length);
    const fits = (k: number) =>
      active.every(({ name, values }) => pickedValues[name].includes(shown(values[k])));
    update({ pickedValues, models: active.length ? models.names.filter((_, k) => fits(k)) : [] });
  };
  return (
    <>
      <h3>Choose models by their parameters</h3>
      <div class="choices">
        {parameters.map((parameter) => [
          <Term key={parameter.name} of={parameter.name} />,
          <div
            key={`${parameter.name} values`}
            class="chips"
            role="group"
            aria-label={parameter.name}
          >
            {binsOf(parameter, Infinity)
              .filter((bin) => !bin.muted)
              .map(({ label }) => (
                <button
                  key={label}
                  aria-pressed={!!view.pickedValues[parameter.name]?.includes(label)}
                  onClick={() => pick(parameter.name, label)}
                >
                  {label}
                </button>
              ))}
          </div>,
        ])}
      </div>
    </>
  );
}

export function Effects({ models }: Props) {
  const { view, update, theme } = useApp();
  if (!models.effects.length) return <p class="aside">This grid has no parameter that varies.</p>;
  const bars = models.effects.map(({ parameter, share }) => ({
    label: parameter.replace("_", " "),
    bold: view.modelColour === parameter,
    parts: [{ value: share, colour: theme.categories[0] }],
    note: percent(share),
    tip: explanationOf(parameter),
    choose: () => update({ modelColour: parameter }),
  }));
  return (
    <>
      <h3>Which choices matter for this word</h3>
      <p class="aside">
        The share of the variation between models that each parameter accounts for on its own; the
        rest comes from their combinations. Click one to colour the map by it.
      </p>
      <Bars name="Variation by parameter" bars={bars} />
    </>
  );
}

function ModelLink({ name }: { name: string }) {
  const { update } = useApp();
  return (
    <button class="link" onClick={() => update({ page: "cloud", model: name, panel: "" })}>
      {modelTitle(name)}
    </button>
  );
}

const measure = (name: keyof Medoid, heading: string, about: string): Field<Medoid> => ({
  ...{ name, heading, about, numeric: true },
  value: (row) => row[name],
});

const GROUP_FIELDS: Field<Medoid>[] = [
  measure("group", "group", "group"),
  { name: "medoid", value: (row) => row.name, cell: (row) => <ModelLink name={row.name} /> },
  measure("size", "models", "How many models the medoid stands for."),
  measure("mean_distance", "mean", "The mean distance of the group's models to the medoid."),
  measure("max_distance", "max", "The largest distance to the medoid."),
  measure("diameter", "width", "The largest distance between two models of the group."),
  measure("separation", "gap", "The smallest distance to a model of another group."),
];

export function Groups({ word, models }: Props) {
  return <DataTable name={`${word} medoids`} rows={models.medoids} fields={GROUP_FIELDS} />;
}

export function AllModels({ word, models }: Props) {
  const rows = useMemo(() => range(models.names.length), [models]);
  const fields: Field<number>[] = [
    {
      name: "model",
      value: (k) => models.names[k],
      cell: (k) => <ModelLink name={models.names[k]} />,
    },
    ...models.facts.map(({ name, values }) => ({
      name,
      heading: name.replace("_", " "),
      numeric: true,
      value: (k: number) => values[k],
    })),
    ...models.parameters.map(({ name, values }) => ({
      name,
      hidden: true,
      value: (k: number) => values[k],
    })),
  ];
  return <DataTable name={`${word} models`} rows={rows} fields={fields} />;
}
