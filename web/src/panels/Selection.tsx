import { useId, useState } from "preact/hooks";
import { usePaged } from "../parts/Pager";
import { Notice } from "../parts/Status";
import { selecting, toggled, useApp } from "../state/app";
import { LineButton } from "../tokens/Line";
import type { CloudProps } from "./Clusters";
import { Explanation } from "./Explanation";

const MOST_SUGGESTED = 30;

/** The selected tokens one by one, and why they lie where they do. */
export function Selection({ sample, cloud }: CloudProps) {
  const { view, update } = useApp();
  const [typed, setTyped] = useState("");
  const list = useId();
  const { visible, pager } = usePaged(view.selection, view.selection);
  const add = (text: string, exactly: boolean) => {
    const row = sample.ids.indexOf(text);
    // While typing "d#1", the user may be on the way to "d#12".
    const done =
      row >= 0 && (exactly || !sample.ids.some((id) => id !== text && id.startsWith(text)));
    setTyped(done ? "" : text);
    if (done) update(selecting([...view.selection, row]));
  };
  const suggested = sample.ids.filter((id) => id.toLowerCase().includes(typed.toLowerCase()));
  return (
    <>
      <div class="bar">
        <input
          class="grow"
          list={list}
          aria-label="Add a token by its id"
          placeholder={`Add a token by its id, such as ${sample.ids[0]}`}
          value={typed}
          onInput={(event) => add(event.currentTarget.value, false)}
          onChange={(event) => add(event.currentTarget.value, true)}
        />
        <datalist id={list}>
          {suggested.slice(0, MOST_SUGGESTED).map((id) => (
            <option key={id} value={id} />
          ))}
        </datalist>
        {pager}
      </div>
      <ul class="scroll selected" aria-label="Selected tokens">
        {visible.map((row) => (
          <li key={row}>
            <bdi class="aside" title={sample.ids[row]}>
              {sample.ids[row]}
            </bdi>
            <LineButton {...{ sample, cloud, row }} />
            <button
              aria-label={`Remove ${sample.ids[row]}`}
              onClick={() => update(selecting(toggled(view.selection, [row])))}
            >
              ×
            </button>
          </li>
        ))}
      </ul>
      {view.selection.length === 1 || view.selection.length === 2 ? (
        <Explanation sample={sample} cloud={cloud} />
      ) : (
        <Notice>
          Click one dot to see why it belongs to its cluster, or why it was lost. Click two to see
          what makes them alike.
        </Notice>
      )}
    </>
  );
}
