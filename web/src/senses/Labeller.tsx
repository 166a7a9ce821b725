import { useEffect, useRef, useState } from "preact/hooks";
import { counted, range } from "../format";
import type { CloudProps } from "../panels/Clusters";
import { usePaged } from "../parts/Pager";
import { Swatch } from "../plot/Legend";
import { selecting, useApp } from "../state/app";
import { Line, LineButton } from "../tokens/Line";
import { senseName } from "./effects";
import { once, useKeys } from "./keys";
import { type Labelling, senseColour } from "./labelling";
import type { Queue } from "./queue";
import { SenseOf } from "./SensePlot";

type Props = CloudProps & { labelling: Labelling; queue: Queue };

/** Labels the selection or, with none, the token that the queue offers. */
export function Labeller({ sample, cloud, labelling, queue }: Props) {
  const { view, update, theme, hoveredToken } = useApp();
  const { labels } = labelling;
  const { row } = queue;
  const [name, setName] = useState("");
  const [desk, input] = [useRef<HTMLDivElement>(null), useRef<HTMLInputElement>(null)];
  const chosen = view.selection.length > 0;
  useEffect(() => void (chosen || hoveredToken.set(row ?? null)), [row, chosen, hoveredToken]);
  useEffect(() => desk.current!.focus({ preventScroll: true }), [desk]);

  const give = (sense: string | null) => {
    if (chosen) {
      labelling.label(view.selection, sense);
      update(selecting([]));
    } else if (row !== undefined) labelling.label([row], sense, row);
    desk.current!.focus();
  };
  const suggestion = chosen || row === undefined ? null : labels.suggestion[row];
  useKeys(desk, (key, event) => {
    if (event.ctrlKey || event.metaKey) return false;
    if (/^[1-9]$/.test(key)) {
      const sense = labels.keys.find(([, number]) => number === +key);
      if (sense) give(sense[0]);
    } else if (key === "enter" && event.composedPath()[0] === desk.current && suggestion)
      give(suggestion);
    else if (key === "s" && !chosen) queue.skip();
    else if (key === "n") input.current!.focus();
    else return false;
    return true;
  });

  const labelled = range(sample.ids.length).filter((listed) => labels.label[listed] !== null);
  const { visible, pager } = usePaged(chosen ? view.selection : labelled, view.selection);
  return (
    <>
      <div class="desk" ref={desk} tabIndex={0} role="group" aria-label="Labelling">
        <h3>
          {chosen
            ? `Choose a sense for the ${counted(view.selection.length, "selected token")}.`
            : row === undefined
              ? "No token is left to label."
              : "Which sense is this?"}
        </h3>
        {!chosen && row !== undefined && (
          <p class="asked" data-row={row}>
            <Line sample={sample} row={row} wrapped />
          </p>
        )}
        <div class="chips">
          {labels.keys.map(([sense, key]) => (
            <button key={sense} onClick={once(() => give(sense))}>
              {key <= 9 && <kbd>{key}</kbd>}
              <Swatch colour={senseColour(labels, sense, theme)} shape={1} />
              <bdi>{sense}</bdi>
              {sense === suggestion && <span class="aside"> suggested: Enter</span>}
            </button>
          ))}
          <input
            ref={input}
            dir="auto"
            aria-label="New sense"
            placeholder="New sense (N), then Enter"
            value={name}
            onInput={(event) => setName(event.currentTarget.value)}
            onKeyDown={(event) => {
              if (event.key === "Escape") desk.current!.focus();
              if (event.key !== "Enter" || event.isComposing || !senseName(name)) return;
              give(senseName(name));
              setName("");
            }}
          />
        </div>
        <div class="bar">
          {chosen ? (
            <button onClick={once(() => give(null))}>Take their labels off</button>
          ) : (
            <button disabled={row === undefined} onClick={once(queue.skip)}>
              <kbd>S</kbd>Skip
            </button>
          )}
          <span class="aside grow">
            {chosen ? "Read them below first." : "The lines that teach Firth most come first."}
          </span>
        </div>
      </div>
      <div class="bar">
        <h3 class="grow">
          {chosen ? "Selected lines" : counted(labelled.length, "labelled line")}
          {!chosen && labels.elsewhere > 0 && (
            <span class="aside"> and {labels.elsewhere} outside this sample</span>
          )}
        </h3>
        {pager}
      </div>
      <ol class="scroll lines" aria-label="Concordance">
        {visible.map((listed) => (
          <li key={listed}>
            <SenseOf labels={labels} row={listed} />
            <LineButton {...{ sample, cloud, row: listed }} />
          </li>
        ))}
      </ol>
    </>
  );
}
