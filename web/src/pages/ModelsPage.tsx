import { useMemo } from "preact/hooks";
import { ofModels, useQuery } from "../api/hooks";
import type { Answer, Models, Sample } from "../api/types";
import { counted, modelTitle, shown } from "../format";
import { AllModels, Choices, Effects, Groups } from "../panels/Models";
import { Pending } from "../parts/Status";
import { Tabs } from "../parts/Tabs";
import { Term } from "../parts/Term";
import { channelsOf, SelectionCount, StyleMenu, ToolPicker } from "../plot/Controls";
import type { Label } from "../plot/labels";
import { Legend } from "../plot/Legend";
import { Scatter } from "../plot/Scatter";
import { keyEntriesOf, styleMarks, varies } from "../plot/styling";
import { useApp } from "../state/app";
import { MOST_COMPARED } from "../state/view";

const STYLES = { colour: "modelColour", shape: "modelShape", size: "modelSize" } as const;

/** The map of models: one dot for each model of the grid. */
export function ModelsPage({ sample }: { sample: Sample }) {
  const { view } = useApp();
  const models = useQuery("models", ofModels(view.options));
  const map = useQuery("model_map", ofModels(view.options));
  if (!models?.data || !map?.data) {
    return (
      <main class="card whole">
        <Pending query={models?.data ? map : models} doing="Mapping the models of the grid" />
      </main>
    );
  }
  const props = { word: sample.name, models: models.data };
  return (
    <main class="split">
      <ModelMap {...props} map={map.data} />
      <Tabs
        panels={{
          Parameters: (
            <div class="scroll sections">
              <Choices {...props} />
              <Effects {...props} />
              {sample.notes.map((note) => (
                <p key={note} class="aside">
                  {note}
                </p>
              ))}
            </div>
          ),
          Groups: <Groups {...props} />,
          "All models": <AllModels {...props} />,
        }}
      />
    </main>
  );
}

function ModelMap({
  word,
  models,
  map,
}: {
  word: string;
  models: Models;
  map: Answer<"model_map">;
}) {
  const { cache, view, update, theme } = useApp();
  const { modelColour: colour, modelShape: shape, modelSize: size } = view;
  const variables = useMemo(() => [...models.facts, ...models.parameters].filter(varies), [models]);
  const channels = useMemo(
    () => channelsOf(variables, { colour, shape, size }),
    [variables, colour, shape, size],
  );
  const styles = useMemo(
    () => styleMarks(models.names.length, channels, theme),
    [models, channels, theme],
  );
  const labels = useMemo(
    () =>
      models.medoids.map(({ name, group }): Label => ({
        anchor: models.names.indexOf(name),
        texts: [`medoid ${group}`],
        style: { colour: theme.ink, size: 11, bold: true },
        place: "beside",
      })),
    [models, theme],
  );
  const selection = useMemo(
    () => view.models.map((name) => models.names.indexOf(name)).filter((k) => k >= 0),
    [view.models, models],
  );
  const choose = (names: string[]) => update({ models: names, pickedValues: {} });
  const onSelect = (places: number[]) => choose(places.map((k) => models.names[k]));
  const tooltip = (k: number) => (
    <>
      <b>{modelTitle(models.names[k])}</b>
      <div>{models.descriptions[k]}</div>
      <div class="aside">
        {models.facts
          .map(({ name, values }) => `${name.replace("_", " ")}: ${shown(values[k])}`)
          .join(" · ")}
      </div>
    </>
  );
  const drawable = view.models.filter((name) => cache.backend.models?.includes(name) ?? true);
  const compared = Math.min(drawable.length, MOST_COMPARED);
  return (
    <section class="card">
      <div class="bar">
        <button onClick={() => choose(models.medoids.map(({ name }) => name))}>
          Select medoids
        </button>
        <button
          class="primary"
          disabled={!compared}
          onClick={() => update({ page: "compare", panel: "" })}
        >
          {selection.length > compared
            ? `Compare the ${cache.backend.models ? "saved" : "first"} ${compared}`
            : `Compare ${compared ? counted(compared, "model") : "models"}`}
        </button>
        <span class="grow" />
        <StyleMenu variables={variables} fields={STYLES} />
        <ToolPicker />
      </div>
      <p class="aside">
        Each dot is one of the {models.names.length} <Term of="model">models</Term> of the{" "}
        <Term of="grid" />; those that arrange the tokens alike lie close together.{" "}
        {map.stress !== null && (
          <>
            <Term of="stress">Stress</Term> {map.stress.toFixed(2)}.
          </>
        )}
      </p>
      <Scatter
        name={`${word}: map of models`}
        keyEntries={keyEntriesOf(channels, theme)}
        {...{ x: map.x, y: map.y, styles, labels, selection, onSelect, tooltip }}
      />
      <div class="bar foot">
        <Legend {...{ channels, selection, onSelect }} />
        <SelectionCount count={selection.length} noun="model" onClear={() => choose([])} />
      </div>
    </section>
  );
}
