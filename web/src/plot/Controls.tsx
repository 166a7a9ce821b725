import { counted } from "../format";
import { Popover } from "../parts/Popover";
import { type Tool, selecting, useApp } from "../state/app";
import { DEFAULTS } from "../state/view";
import type { Channels, Variable } from "./styling";

/** Which field of the view holds each channel. */
export type StyleFields = Partial<
  Record<
    keyof Channels,
    "colour" | "shape" | "size" | "opacity" | `model${"Colour" | "Shape" | "Size"}`
  >
>;

export function channelsOf(variables: Variable[], names: Partial<Record<keyof Channels, string>>) {
  const entries = Object.entries(names).map(([channel, name]) => [
    channel,
    variables.find((variable) => variable.name === name && suits(channel, variable)),
  ]);
  return Object.fromEntries(entries) as Channels;
}

const suits = (channel: string, variable: Variable) =>
  channel === "colour" || channel === "shape" || variable.numeric;

export function StyleMenu({ variables, fields }: { variables: Variable[]; fields: StyleFields }) {
  const { view, update } = useApp();
  return (
    <Popover label="Style">
      <div class="style-menu">
        {Object.entries(fields).map(([channel, field]) => (
          <div key={channel}>
            <span>{channel}</span>
            <select
              aria-label={channel}
              value={view[field]}
              onChange={(event) => update({ [field]: event.currentTarget.value })}
            >
              <option value="">none</option>
              {variables
                .filter((variable) => suits(channel, variable))
                .map(({ name }) => (
                  <option key={name} value={name}>
                    {name}
                  </option>
                ))}
            </select>
            <button
              aria-label={`Reset ${channel}`}
              disabled={view[field] === DEFAULTS[field]}
              onClick={() => update({ [field]: DEFAULTS[field] })}
            >
              Reset
            </button>
          </div>
        ))}
      </div>
    </Popover>
  );
}

const TOOLS: [Tool, string, string][] = [
  ["lasso", "Lasso", "Drag around points to select them; hold Shift to add"],
  ["box", "Box", "Drag a rectangle to select points; hold Shift to add"],
  ["pan", "Pan", "Drag to move the plot after zooming with the wheel"],
];

export function ToolPicker() {
  const { tool, setTool } = useApp();
  return (
    <div class="segments" role="group" aria-label="What dragging does">
      {TOOLS.map(([name, label, title]) => (
        <button key={name} title={title} aria-pressed={tool === name} onClick={() => setTool(name)}>
          {label}
        </button>
      ))}
    </div>
  );
}

export function SelectionCount(props: { count: number; noun: string; onClear: () => void }) {
  return (
    <span class="selection-count">
      <span role="status">{counted(props.count, props.noun)} selected</span>
      <button disabled={!props.count} onClick={props.onClear}>
        Clear
      </button>
    </span>
  );
}

export function SelectedTokens() {
  const { view, update } = useApp();
  const clear = () => update(selecting([]));
  return <SelectionCount count={view.selection.length} noun="token" onClear={clear} />;
}
