import { useState } from "preact/hooks";
import { ofSample, useLatest, useQuery } from "../api/hooks";
import type { Sample } from "../api/types";
import { shown } from "../format";
import { Drawer } from "../parts/Drawer";
import { Pending } from "../parts/Status";
import { useApp } from "../state/app";
import { directionOf, Line } from "./Line";

/** Bytes on each side. Most documents fit; a whole library in one file would stall the page. */
const FIRST_REACH = 250_000;

const centre = (mark: HTMLElement | null) => {
  const sheet = mark?.closest(".scroll");
  if (sheet) sheet.scrollTop = mark!.offsetTop - sheet.clientHeight / 2;
};

/** A token in its whole document. */
export function Reader({ sample, row }: { sample: Sample; row: number }) {
  const { view, update } = useApp();
  const [reach, setReach] = useState(FIRST_REACH);
  const query = useQuery("document", { ...ofSample(view.options), row, reach });
  const text = useLatest(query);
  const facts = sample.columns.filter(
    ({ name, values }) => name !== "target" && values[row] !== null,
  );
  return (
    <Drawer title={sample.ids[row]} onClose={() => update({ reading: -1 })}>
      <p class="aside facts">
        {facts.map(({ name, values }) => (
          <span key={name}>
            <bdi>{name}</bdi>: <bdi>{shown(values[row])}</bdi>
          </span>
        ))}
        {text?.cut && (
          <button onClick={() => setReach(reach * 4)}>Show more of this long document</button>
        )}
      </p>
      {text ? (
        <div
          class="scroll document"
          tabIndex={0}
          lang={sample.language}
          dir={directionOf(text.target + text.after)}
        >
          {text.before}
          <mark key={text.before.length} ref={centre}>
            {text.target}
          </mark>
          {text.after}
        </div>
      ) : (
        <>
          <p>
            <Line sample={sample} row={row} wrapped />
          </p>
          <Pending query={query} doing="Opening the document" />
        </>
      )}
    </Drawer>
  );
}
