import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { counted, range } from "../format";
import type { CloudProps } from "../panels/Clusters";
import { usePaged } from "../parts/Pager";
import { Swatch } from "../plot/Legend";
import { selecting, useApp } from "../state/app";
import { Line, LineButton } from "../tokens/Line";
import { type Labelling, senseColour } from "./labelling";
import { SenseOf } from "./SensePlot";

/** Labels the selection or, with none, the token that the queue offers. */
export function Labeller({ sample, cloud, labelling }: CloudProps & { labelling: Labelling }) {
  const { view, update, theme, hoveredToken } = useApp();
  const { labels } = labelling;
  const [name, setName] = useState("");
  const [passed, setPassed] = useState<{ row: number; labelled: boolean }[]>([]);
  const [desk, input] = [useRef<HTMLDivElement>(null), useRef<HTMLInputElement>(null)];
  // The line stays until it is answered, even if a newer queue would start with another.
  const pinned = useRef<number | undefined>(undefined);
  const isOpen = (row: number) =>
    labels.label[row] === null && !passed.some((old) => old.row === row);
  const row = (pinned.current ??= [...labels.queue, ...range(sample.ids.length)].find(isOpen));
  const chosen = view.selection.length > 0;
  useEffect(() => void (chosen || hoveredToken.set(row ?? null)), [row, chosen, hoveredToken]);
  useEffect(() => desk.current!.focus({ preventScroll: true }), [desk]);

  const pass = (labelled: boolean) => {
    setPassed([...passed, { row: row!, labelled }]);
    pinned.current = undefined;
  };
  const give = (sense: string | null) => {
    if (chosen) {
      void labelling.label(view.selection, sense);
      if (view.selection.includes(row!) && sense !== null) pass(true);
      update(selecting([]));
    } else if (row !== undefined) {
      void labelling.label([row], sense);
      pass(true);
    }
    desk.current!.focus();
  };
  const undo = () => {
    const last = passed.findLast(({ labelled }) => labelled);
    if (last) pinned.current = last.row;
    setPassed(passed.filter((old) => old !== last));
    void labelling.undo();
  };
  const suggestion = chosen || row === undefined ? null : labels.suggestion[row];
  // Before the next key, however fast it comes.
  useLayoutEffect(() => {
    const page = desk.current!.closest<HTMLElement>("main")!;
    const onKeyDown = (event: KeyboardEvent) => {
      const target = event.composedPath()[0] as Element;
      const key = event.key.toLowerCase();
      if (target.matches("input, select") || event.altKey || event.repeat) return;
      if (key === "z") undo();
      else if (event.ctrlKey || event.metaKey) return;
      else if (/^[1-9]$/.test(key)) {
        if (labels.names[+key - 1]) give(labels.names[+key - 1]);
      } else if (key === "enter" && target === desk.current && suggestion) give(suggestion);
      else if (key === "s" && !chosen && row !== undefined) pass(false);
      else if (key === "n") input.current!.focus();
      else return;
      event.preventDefault();
    };
    page.addEventListener("keydown", onKeyDown);
    return () => page.removeEventListener("keydown", onKeyDown);
  });

  const labelled = range(sample.ids.length).filter((own) => labels.label[own] !== null);
  const { visible, pager } = usePaged(chosen ? view.selection : labelled, view.selection);
  return (
    <>
      <div class="desk" ref={desk} tabIndex={0} role="group" aria-label="Labelling">
        <h3>
          {chosen
            ? `Which sense do the ${counted(view.selection.length, "selected token")} have?`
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
          {labels.names.map((sense, k) => (
            <button key={sense} onClick={() => give(sense)}>
              {k < 9 && <kbd>{k + 1}</kbd>}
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
              if (event.key !== "Enter" || event.isComposing || !name.trim()) return;
              give(name);
              setName("");
            }}
          />
        </div>
        <div class="bar">
          {chosen ? (
            <button onClick={() => give(null)}>Take their labels off</button>
          ) : (
            <button disabled={row === undefined} onClick={() => pass(false)}>
              <kbd>S</kbd>Skip
            </button>
          )}
          <button onClick={undo}>
            <kbd>Z</kbd>Undo
          </button>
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
        {visible.map((own) => (
          <li key={own}>
            <SenseOf labels={labels} row={own} />
            <LineButton {...{ sample, cloud, row: own }} />
          </li>
        ))}
      </ol>
    </>
  );
}
