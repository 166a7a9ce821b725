import { Fragment, type FunctionComponent } from "preact";
import { useId, useState } from "preact/hooks";
import { keyOf } from "../api/backend";
import { sampleKey } from "../api/hooks";
import { GRID_FIELDS, ofStages, SETTINGS } from "../api/settings";
import type { Column, Corpus, Grid, GridField, Options, StudyField } from "../api/types";
import { bothConditions, conditionsOn, splitConditions } from "../conditions";
import { shown, wholeOrText } from "../format";
import { Drawer } from "../parts/Drawer";
import { Formula, Term } from "../parts/Term";
import { opening, useApp } from "../state/app";
import { RECOMMENDED } from "../state/view";

const axisText = (values: unknown) =>
  [values]
    .flat()
    .map((value) => (Array.isArray(value) ? value.join("-") : shown(value as string)))
    .join(", ");

function axisValues({ kind }: GridField, text: string): unknown {
  if (kind === "number") return text ? wholeOrText(text) : undefined;
  const parts = text.split(/[\s,;]+/).filter(Boolean);
  if (kind === "flags")
    return parts.map((part) => ({ yes: true, no: false })[part.toLowerCase()] ?? part);
  return parts.map(wholeOrText);
}

/** Returns undefined for the usual value, which options leave out. */
function readField(form: FormData, name: string, field: StudyField): unknown {
  const text = (form.get(name) as string | null)?.trim();
  let value: unknown = text || undefined;
  if (form.has(`${name} without limit`)) value = null;
  else if (field.kind === "flag") value = form.has(name);
  else if (text && field.kind === "list") value = splitConditions(text);
  else if (text && isNumber(field)) value = Number(text);
  return value === field.usual ? undefined : value;
}

function read(form: FormData, before: Options, usualGrid: Grid): Options {
  const grid: Grid = { ...before.grid };
  for (const field of GRID_FIELDS.filter(({ name }) => form.has(name))) {
    const given = (form.get(field.name) as string).trim();
    const isUsual = given === axisText(usualGrid[field.name]);
    grid[field.name] = isUsual ? undefined : axisValues(field, given);
  }
  const options: Record<string, unknown> = {
    ...before,
    grid: keyOf(grid) === "{}" ? undefined : grid,
  };
  for (const { name, field } of SETTINGS) if (field) options[name] = readField(form, name, field);
  return JSON.parse(JSON.stringify(options));
}

export function Settings({ corpus, onClose }: { corpus: Corpus; onClose: () => void }) {
  const { cache, view, update } = useApp();

  const apply = async (options: Options) => {
    if (options.transformer) {
      await cache.perform("allow_transformer", { name: options.transformer });
      cache.retryFailed();
    }
    const modelsOf = (given: Options) => keyOf(ofStages(given, "contexts", "vectors"));
    const regridded = modelsOf(options) !== modelsOf(view.options);
    if (sampleKey(options) !== sampleKey(view.options)) {
      update({ ...opening(options), page: view.page });
    } else
      update(
        regridded ? { options, model: RECOMMENDED, models: [], pickedValues: {} } : { options },
      );
    onClose();
  };
  const { words, concordance } = view.options;
  // A concordance has no documents to choose from.
  const applies = (field: StudyField) => !concordance || field.kind !== "conditions";
  const fields = (...stages: string[]) =>
    SETTINGS.map(({ name, stage, field }) => {
      if (!field || !stages.includes(stage) || !applies(field)) return null;
      const given = view.options[name as keyof Options];
      const value = given === undefined ? field.usual : given;
      return <Field key={name} {...{ name, field, value, corpus }} />;
    });
  return (
    <Drawer title="Settings" onClose={onClose}>
      <form
        class="settings"
        onSubmit={(event) => (
          event.preventDefault(),
          apply(read(new FormData(event.currentTarget), view.options, corpus.grid))
        )}
      >
        <div class="scroll fields">
          <h3>Sample</h3>
          {fields("sample")}
          <h3>Clusters and plots</h3>
          {fields("vectors", "clusters", "plot")}
          <h3>
            <Term of="grid">Grid</Term> <span class="aside">values with commas between</span>
          </h3>
          <GridFields corpus={corpus} grid={view.options.grid} />
          {fields("contexts", "comparison", "medoids")}
        </div>
        <div class="bar">
          <button class="primary">Apply</button>
          <button type="button" onClick={() => apply(concordance ? { concordance } : { words })}>
            Back to the defaults
          </button>
        </div>
      </form>
    </Drawer>
  );
}

interface FieldProps {
  name: string;
  field: StudyField;
  value: unknown;
  corpus: Corpus;
}

function Field(props: FieldProps) {
  const id = useId();
  const { label, about, kind } = props.field;
  const Control = isNumber(props.field) ? NumberBox : (CONTROLS[kind] ?? TextBox);
  return (
    <>
      <label for={id}>
        <Formula text={about}>{label}</Formula>
      </label>
      <Control id={id} {...props} />
    </>
  );
}

type ControlProps = FieldProps & { id: string };

const isNumber = ({ kind }: StudyField) => kind === "whole" || kind === "number";

const CONTROLS: Record<string, FunctionComponent<ControlProps>> = {
  choice: Choices,
  layers: Choices,
  conditions: ConditionBox,
  flag: ({ id, name, value }) => (
    <input type="checkbox" {...{ id, name }} defaultChecked={!!value} />
  ),
};

function TextBox({ id, name, field, value }: ControlProps) {
  return (
    <input {...{ id, name }} placeholder={field.hint} defaultValue={[value].flat().join("; ")} />
  );
}

function NumberBox({ id, name, field, value }: ControlProps) {
  const [unlimited, setUnlimited] = useState(!!field.without_limit && value === null);
  const box = (
    <input
      type="number"
      {...{ id, name }}
      min={field.low ?? 0}
      max={field.high ?? undefined}
      step={field.kind === "whole" ? 1 : "any"}
      placeholder={field.hint}
      disabled={unlimited}
      defaultValue={String(value ?? "")}
    />
  );
  if (!field.without_limit) return box;
  return (
    <div class="bar">
      {box}
      <label>
        <input
          type="checkbox"
          name={`${name} without limit`}
          checked={unlimited}
          onChange={() => setUnlimited(!unlimited)}
        />
        {field.without_limit}
      </label>
    </div>
  );
}

/** A value that came from Python or the address is offered too, so that Apply keeps it. */
function Choices({ id, name, field, value, corpus }: ControlProps) {
  const layers = field.kind === "layers" ? corpus.info.own_layers : [];
  return (
    <select {...{ id, name }}>
      {[...new Set([...field.choices, ...layers, String(value)])].map((choice) => (
        <option key={choice} selected={choice === String(value)}>
          {choice}
        </option>
      ))}
    </select>
  );
}

function ConditionBox({ id, name, field, value, corpus }: ControlProps) {
  const [condition, setCondition] = useState(String(value ?? ""));
  return (
    <div>
      <input
        {...{ id, name }}
        placeholder={field.hint}
        value={condition}
        onInput={(event) => setCondition(event.currentTarget.value)}
      />
      <Conditions
        columns={corpus.metadata}
        onAdd={(added) => setCondition(bothConditions(condition, added))}
      />
    </div>
  );
}

function GridFields({ corpus, grid }: { corpus: Corpus; grid?: Grid }) {
  const id = useId();
  const offered = GRID_FIELDS.filter((field) => corpus.parsed || !field.needs_parsing);
  return (
    <>
      {offered.map(({ name, label, about, hint }) => (
        <Fragment key={name}>
          <label for={id + name}>
            <Formula text={about}>{label}</Formula>
          </label>
          <input
            id={id + name}
            name={name}
            placeholder={hint}
            defaultValue={axisText(grid?.[name] ?? corpus.grid[name])}
          />
        </Fragment>
      ))}
      {!corpus.parsed && (
        <p class="aside">Models of syntactic paths and relations need a parsed corpus.</p>
      )}
    </>
  );
}

/** Writes a condition for those who would rather choose than type. */
function Conditions({ columns, onAdd }: { columns: Column[]; onAdd: (condition: string) => void }) {
  if (!columns.length)
    return <p class="aside">This corpus has no metadata; a condition can use id and source.</p>;
  return (
    <select
      aria-label="Add a condition"
      value=""
      onChange={({ currentTarget }) => (onAdd(currentTarget.value), (currentTarget.value = ""))}
    >
      <option value="">Add a condition, then edit it above…</option>
      {columns.map((column) => (
        <optgroup key={column.name} label={column.name}>
          {conditionsOn(column).map((condition) => (
            <option key={condition} value={condition}>
              {condition}
            </option>
          ))}
        </optgroup>
      ))}
    </select>
  );
}
