/** From columns of data to colours, shapes, sizes and opacities. */

import { extent, ticks } from "d3-array";
import type { Column, Value } from "../api/types";
import { range, shown } from "../format";
import type { Theme } from "../state/theme";
import { SHAPES } from "./painter";

export interface Bin {
  label: string;
  members: number[];
  /** In place of a label that the page shows in full elsewhere. */
  short?: string;
  /** Noise, missing values and the rest of many categories are drawn grey and round. */
  muted?: boolean;
}

export interface Variable extends Column {
  /** Its own categories, in place of those made from its values. */
  bins?: Bin[];
}

export interface KeyEntry extends Bin {
  colour: string;
  shape: number;
}

export interface MarkStyles {
  colour: string[];
  shape: Uint8Array;
  /** As a multiple of the plot's usual radius. */
  size: Float32Array;
  alpha: Float32Array;
  muted: Uint8Array;
}

export interface Channels {
  colour?: Variable;
  shape?: Variable;
  size?: Variable;
  opacity?: Variable;
}

export function varies(column: Column): boolean {
  return column.values.some((value) => value !== column.values[0]);
}

const byValue = (a: Value, b: Value) =>
  typeof a === "number" && typeof b === "number"
    ? a - b
    : shown(a).localeCompare(shown(b), undefined, { numeric: true });

/** At most `most` bins and a muted one: ranges of many numbers, or the commonest categories. */
export function binsOf(variable: Variable, most: number): Bin[] {
  if (variable.bins) return variable.bins;
  const groups = new Map<Value, number[]>();
  variable.values.forEach((value, row) => {
    if (!groups.has(value)) groups.set(value, []);
    groups.get(value)!.push(row);
  });
  const missing = groups.get(null) ?? [];
  groups.delete(null);
  const rest = (label: string, members: number[]) =>
    members.length ? [{ label, members, muted: true }] : [];
  if (variable.numeric && groups.size > most) {
    return [...ranges(groups as Map<number, number[]>, most), ...rest("missing", missing)];
  }
  const ranked = [...groups].sort((a, b) => b[1].length - a[1].length);
  const others = ranked.splice(most).flatMap(([, members]) => members);
  const bins = ranked.sort((a, b) => byValue(a[0], b[0]));
  return [
    ...bins.map(([value, members]) => ({ label: shown(value), members })),
    ...rest("other", others),
    ...rest("missing", missing),
  ];
}

function ranges(groups: Map<number, number[]>, most: number): Bin[] {
  const [low, high] = extent(groups.keys()) as [number, number];
  const whole = [...groups.keys()].every(Number.isInteger);
  let cuts: number[];
  let wanted = most;
  do cuts = ticks(low, high, wanted--).filter((cut) => cut > low && cut < high + Number(whole));
  while (cuts.length >= most);
  const members = range(cuts.length + 1).map((): number[] => []);
  for (const [value, rows] of groups) {
    const bin = members[cuts.findLastIndex((cut) => value >= cut) + 1];
    for (const row of rows) bin.push(row);
  }
  const bins = members.map((rows, k) => {
    const [from, to] = [cuts[k - 1] ?? low, k < cuts.length ? cuts[k] - Number(whole) : high];
    return { label: from === to ? shown(from) : `${shown(from)}–${shown(to)}`, members: rows };
  });
  return bins.filter((bin) => bin.members.length);
}

export function colourKey(variable: Variable, theme: Theme): KeyEntry[] {
  const ordered = variable.numeric && !variable.bins;
  const bins = binsOf(variable, (ordered ? theme.ramp : theme.categories).length);
  const steps = Math.max(1, bins.filter((bin) => !bin.muted).length - 1);
  // The largest categories get the colours that differ most.
  const bySize = bins
    .filter((bin) => !bin.muted)
    .sort((a, b) => (variable.bins ? 0 : b.members.length - a.members.length));
  return bins.map((bin, k) => {
    const colour = ordered
      ? theme.ramp[Math.round((k * (theme.ramp.length - 1)) / steps)]
      : theme.categories[bySize.indexOf(bin) % theme.categories.length];
    return { ...bin, shape: 0, colour: bin.muted ? theme.missing : colour };
  });
}

export function shapeKey(variable: Variable, theme: Theme): KeyEntry[] {
  const all = binsOf(variable, SHAPES.length);
  // The circle is kept for the muted bins, if there are any.
  const first = Number(all.some((bin) => bin.muted));
  return (first ? binsOf(variable, SHAPES.length - 1) : all).map((bin, k) => ({
    ...bin,
    shape: bin.muted ? 0 : first + (k % (SHAPES.length - first)),
    colour: theme.faint,
  }));
}

/** Each value's place between the lowest and the highest. */
function shares(variable: Variable | undefined, missing: number): number[] | undefined {
  const values = variable?.values as (number | null)[] | undefined;
  const [low = 0, high = 0] = extent(values ?? [], (value) => value);
  if (high === low) return undefined;
  return values!.map((value) => (value === null ? missing : (value - low) / (high - low)));
}

export function styleMarks(count: number, channels: Channels, theme: Theme): MarkStyles {
  const styles = {
    colour: new Array<string>(count).fill(theme.categories[0]),
    shape: new Uint8Array(count),
    size: new Float32Array(count).fill(1),
    alpha: new Float32Array(count).fill(0.85),
    muted: new Uint8Array(count),
  };
  for (const entry of channels.colour ? colourKey(channels.colour, theme) : []) {
    for (const i of entry.members)
      [styles.colour[i], styles.muted[i]] = [entry.colour, +!!entry.muted];
  }
  for (const entry of channels.shape ? shapeKey(channels.shape, theme) : []) {
    for (const i of entry.members) styles.shape[i] = entry.shape;
  }
  shares(channels.size, 0)?.forEach((share, i) => (styles.size[i] = Math.sqrt(0.3 + 3.2 * share)));
  // A low eps means a dense place, which should look solid.
  const falling = channels.opacity?.name === "eps";
  shares(channels.opacity, Number(falling))?.forEach((share, i) => {
    styles.alpha[i] = 0.4 + Math.round(6 * (falling ? 1 - share : share)) / 10;
  });
  return styles;
}

export function keyEntriesOf({ colour, shape }: Channels, theme: Theme): KeyEntry[] {
  return [...(colour ? colourKey(colour, theme) : []), ...(shape ? shapeKey(shape, theme) : [])];
}
