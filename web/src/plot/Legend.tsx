import { extent } from "d3-array";
import { useMemo } from "preact/hooks";
import { shown, whole } from "../format";
import { Term } from "../parts/Term";
import { toggled, useApp } from "../state/app";
import { SHAPES } from "./painter";
import { type Channels, colourKey, shapeKey, type Variable } from "./styling";

export function Swatch({ colour, shape = 0 }: { colour: string; shape?: number }) {
  return (
    <svg class="swatch" viewBox="-1.6 -1.6 3.2 3.2" fill={colour} aria-hidden="true">
      {shape ? <polygon points={SHAPES[shape].join(" ")} /> : <circle r="1.25" />}
    </svg>
  );
}

interface Props {
  channels: Channels;
  selection: number[];
  onSelect: (selection: number[]) => void;
}

export function Legend({ channels, selection, onSelect }: Props) {
  const { theme } = useApp();
  const { colour, shape, size, opacity } = channels;
  const keys = useMemo(
    () => [
      ...(colour ? [{ name: colour.name, entries: colourKey(colour, theme) }] : []),
      ...(shape ? [{ name: shape.name, entries: shapeKey(shape, theme) }] : []),
    ],
    [colour, shape, theme],
  );
  const chosen = new Set(selection);
  const span = (variable: Variable) =>
    extent(variable.values as number[])
      .map((value) => shown(value))
      .join(" to ");
  return (
    <div class="legend" role="group" aria-label="Legend">
      {keys.map(({ name, entries }, k) => (
        <div key={k}>
          <Term of={name} />
          {entries.map((entry) => (
            <button
              key={entry.label}
              title={`${entry.label} (${whole(entry.members.length)}): click to select`}
              aria-pressed={entry.members.every((member) => chosen.has(member))}
              onClick={() => onSelect(toggled(selection, entry.members))}
            >
              <Swatch {...entry} />
              <bdi>{entry.short ?? entry.label}</bdi>
            </button>
          ))}
        </div>
      ))}
      {size && (
        <div>
          <span>
            larger: higher <Term of={size.name} /> ({span(size)})
          </span>
        </div>
      )}
      {opacity && (
        <div>
          <span>
            more solid: {opacity.name === "eps" ? "lower" : "higher"} <Term of={opacity.name} />
          </span>
        </div>
      )}
    </div>
  );
}
