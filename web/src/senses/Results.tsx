/** What follows from the labels. */

import { useState } from "preact/hooks";
import { useQuery } from "../api/hooks";
import type { Sample } from "../api/types";
import { downloadTable, useSaving } from "../download";
import { counted, modelTitle, percent, shown } from "../format";
import { Choice, useField } from "../parts/Form";
import { AskedTable, ResultTable } from "../parts/ResultTable";
import { Notice, Pending } from "../parts/Status";
import { Term } from "../parts/Term";
import { Swatch } from "../plot/Legend";
import { useApp } from "../state/app";
import { type Labelling, senseColour } from "./labelling";

interface Props {
  sample: Sample;
  labelling: Labelling;
}

export function Inventory({ sample, labelling }: Props) {
  const { theme } = useApp();
  const query = useQuery("inventory", labelling.asked);
  const senses = query?.data;
  if (!senses || query.failure) return <Pending query={query} doing="Describing the senses" />;
  const save = () =>
    downloadTable(
      `${sample.name} senses`,
      Object.keys(senses[0]),
      senses.map((sense) => Object.values(sense).map((v) => (Array.isArray(v) ? v.join("; ") : v))),
    );
  return (
    <>
      <div class="bar">
        <span class="aside grow">
          Shares count labels and suggestions. Edit a name to rename a sense, or to merge two.
        </span>
        <button title="Download the inventory" onClick={save}>
          TSV
        </button>
      </div>
      <ul class="scroll inventory" aria-label="Senses">
        {senses.map(({ sense, share, low, high, labels, suggestions, words, phrase, examples }) => (
          <li key={sense}>
            <div class="bar">
              <Swatch colour={senseColour(labelling.labels, sense, theme)} shape={1} />
              <input
                dir="auto"
                aria-label={`Name of ${sense}`}
                defaultValue={sense}
                onChange={(event) => void labelling.rename(sense, event.currentTarget.value)}
              />
              <span class="aside">
                <b>{percent(share)}</b> {low !== null && `(${percent(low)} to ${percent(high!)})`} ·{" "}
                {counted(labels, "label")}, {counted(suggestions, "suggestion")}
              </span>
            </div>
            <p dir="auto">{[...(phrase ? [`“${phrase}”`] : []), ...words].join(", ")}</p>
            {examples.map((example) => (
              <p key={example} class="line" dir="auto">
                {example}
              </p>
            ))}
          </li>
        ))}
      </ul>
    </>
  );
}

export function BestModels({ labelling }: Props) {
  const { update } = useApp();
  const name = (model: string) =>
    model.includes(" ") ? (
      <i>{model}</i>
    ) : (
      <button class="link" onClick={() => update({ model })}>
        {modelTitle(model)}
      </button>
    );
  return (
    <>
      <p class="aside">
        How often a labelled token’s nearest labelled neighbours give it the right sense. A useful
        model beats the most frequent sense. Click one to see its cloud.
      </p>
      <AskedTable name="models" query={useQuery("rank_models", labelling.asked)} cells={{ name }} />
    </>
  );
}

export function Agreement({ sample, labelling }: Props) {
  const sets = labelling.labels.sets.filter((name) => name !== labelling.asked.labels);
  const choices = [...sets, ...sample.columns.map((c) => c.name).filter((n) => n !== "target")];
  const [other] = useField("other");
  const query = useQuery("agreement", other ? { ...labelling.asked, other } : null);
  const found = query?.failure ? undefined : query?.data;
  return (
    <>
      <div class="controls">
        <Choice name="other" label="Compare with" choices={[["", "choose…"], ...choices]} />
      </div>
      {!other ? (
        <Notice>Choose another annotator’s set of labels, or a column of your lines.</Notice>
      ) : found ? (
        <>
          <p role="status">
            {percent(found.same)} of {counted(found.tokens, "token")} have the same label.{" "}
            <Term of="kappa">Kappa</Term> {shown(found.kappa) || "undefined"};{" "}
            <Term of="adjusted Rand" /> {shown(found.adjusted_rand)}.
          </p>
          <ResultTable name="agreement" columns={found.table} />
          <ResultTable name="disagreements" columns={found.differences} />
        </>
      ) : (
        <Pending query={query} doing="Comparing" />
      )}
    </>
  );
}

export function Files({ sample, labelling }: Props) {
  const [said, setSaid] = useState("");
  const [download, problem] = useSaving();
  const save = (every: boolean) => () =>
    download(`${sample.name} ${every ? "all" : "labels"}`, "export_labels", {
      ...labelling.asked,
      every,
    });
  const take = (input: HTMLInputElement) => {
    const [file, reader] = [input.files![0], new FileReader()];
    reader.onload = async () => {
      const count = await labelling.take(
        file.name,
        String(reader.result).split("base64,")[1] ?? "",
      );
      setSaid(count === undefined ? "" : `Imported ${counted(count, "label")}.`);
      input.value = "";
    };
    if (file) reader.readAsDataURL(file);
  };
  const { stale } = labelling.labels;
  return (
    <>
      <p class="aside">
        Labels are saved with the corpus as you give them. In every file, your labels and Firth’s
        suggestions have separate columns.
      </p>
      <div class="chips">
        <button onClick={save(false)}>Download my labels</button>
        <button onClick={save(true)}>Extend to every occurrence, and download</button>
      </div>
      <label class="control">
        <span>Import a table with the columns id and label</span>
        <input type="file" onChange={(event) => take(event.currentTarget)} />
      </label>
      <p role="status">{problem || said}</p>
      {stale[0].values.length > 0 && (
        <ResultTable name="labels whose text has changed" columns={stale}>
          <h3>Kept, though their text has changed</h3>
        </ResultTable>
      )}
    </>
  );
}
