import { keyOf } from "../api/backend";
import { sampleKey } from "../api/hooks";
import { settingNamed } from "../api/settings";
import type { Models, Options } from "../api/types";
import { modelTitle } from "../format";
import { explanationOf } from "../glossary";
import { opening, useApp } from "../state/app";
import { PATTERNS, RECOMMENDED } from "../state/view";

/** Steps through the recommended model and the medoids, and on into the next study. */
export function ModelPicker({ word, models }: { word: string; models?: Models }) {
  const { cache, corpus, view, update } = useApp();
  const medoids = models?.medoids.map(({ name }) => name) ?? [];
  const tour = [RECOMMENDED, ...medoids];
  const plain = corpus?.sense_model?.is_present || view.model === PATTERNS ? [PATTERNS] : [];
  const others = (cache.backend.models ?? models?.names ?? [view.model]).filter(
    (name) => ![...tour, ...plain].includes(name),
  );
  const studies = (corpus?.studies ?? []).toSorted(
    (a, b) => a.name.localeCompare(b.name) || keyOf(a.options).localeCompare(keyOf(b.options)),
  );
  const listedAs = (options: Options) => keyOf([sampleKey(options), options.own_models ?? []]);
  const here = studies.findIndex(
    ({ options, name }) => name === word && listedAs(options) === listedAs(view.options),
  );

  const step = (by: number, label: string, sign: string) => {
    const model = tour[tour.indexOf(view.model) + by];
    const study = here >= 0 && (models || by < 0) ? studies[here + by] : undefined;
    return (
      <button
        aria-label={label}
        title={model || !study ? label : `${label}: on to “${study.name}”`}
        disabled={!model && !study}
        onClick={() => update(model ? { model } : opening(study!.options))}
      >
        {sign}
      </button>
    );
  };
  const options = (names: string[]) =>
    names.map((name) => (
      <option key={name} value={name}>
        {modelTitle(name)}
      </option>
    ));
  return (
    <div class="model-picker">
      {step(-1, "Previous model", "‹")}
      <select
        aria-label="Model"
        value={view.model}
        onChange={(event) => update({ model: event.currentTarget.value })}
      >
        {options([RECOMMENDED, ...plain])}
        {medoids.length > 0 && (
          <optgroup label="Typical models (medoids)">{options(medoids)}</optgroup>
        )}
        {others.length > 0 && <optgroup label="Other models">{options(others)}</optgroup>}
      </select>
      {step(1, "Next model", "›")}
    </div>
  );
}

const SOLUTIONS: Record<string, Options> = {
  "t-SNE 10": { perplexity: 10 },
  "t-SNE 20": { perplexity: 20 },
  "t-SNE 30": {},
  "t-SNE 50": { perplexity: 50 },
  NMDS: { projection: "nmds" },
  UMAP: { projection: "umap" },
};

const usualOf = (name: string) => String(settingNamed(name)?.field?.usual);

export function ProjectionPicker() {
  const { cache, corpus, view, update } = useApp();
  const {
    projection = usualOf("projection"),
    perplexity = usualOf("perplexity"),
    ...rest
  } = view.options;
  const usual = projection === "tsne" ? `t-SNE ${perplexity}` : projection.toUpperCase();
  const given = Object.entries(corpus?.imported ?? {}).find(
    ([word]) => word === rest.words?.[0],
  )?.[1];
  const solutions: Record<string, Options> = given
    ? Object.fromEntries(given.map((name) => [name, { projection: name as Options["projection"] }]))
    : SOLUTIONS;
  const current = given ? (given.includes(projection) ? projection : given[0]) : usual;
  const fixed = cache.backend.kind === "saved";
  return (
    <select
      aria-label="Projection"
      title={fixed ? "A saved page holds one projection." : explanationOf("projection")}
      disabled={fixed}
      value={current}
      onChange={(event) =>
        update({ options: { ...rest, ...solutions[event.currentTarget.value] } })
      }
    >
      {[...new Set([...Object.keys(solutions), current])].map((name) => (
        <option key={name}>{name}</option>
      ))}
    </select>
  );
}
