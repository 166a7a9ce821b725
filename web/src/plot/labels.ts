/** Placing labels so that no two overlap and none leaves the plot. */

import type { Size } from "./Figure";
import { type Points, shortened, type TextStyle, textWidth } from "./painter";

export interface Rectangle {
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface Label {
  /** The point that it belongs to. */
  anchor: number;
  /** Wordings, longest first. */
  texts: string[];
  style: TextStyle;
  /** "on" takes the place of its point; "beside" touches it; "near" seeks open space. */
  place: "on" | "beside" | "near";
  /** The colour of a dot in front of the text. */
  dot?: string;
  /** The points that a click on it selects. */
  members?: number[];
}

export interface PlacedLabel extends Rectangle {
  label: Label;
  text: string;
}

export const DOT_WIDTH = 12;
const CELL = 6;
const AROUND = [[0, -1], [0, 1], [1, 0], [-1, 0], [0.7, -0.7], [-0.7, -0.7], [0.7, 0.7], [-0.7, 0.7]]; // prettier-ignore
const GAPS = { on: [], beside: [5], near: [8, 18, 30, 45, 65, 90] };
/** A longer wording is worth hiding so many more points. */
const SHORTENING_COST = 6;

const overlap = (a: Rectangle, b: Rectangle) =>
  a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;

/** Earlier labels go first. One that finds no room is left out. */
export function placeLabels(labels: Label[], points: Points, size: Size): PlacedLabel[] {
  const placed: PlacedLabel[] = [];
  const saveButtons = { x: size.width - 80, y: 0, width: 80, height: 21 };
  const covered = labels.some((label) => label.place === "near") ? density(points, size) : () => 0;
  for (const label of labels) {
    const [x, y] = [points.x[label.anchor], points.y[label.anchor]];
    if (!(x >= 0 && x <= size.width && y >= 0 && y <= size.height)) continue;
    const spots = GAPS[label.place].flatMap((gap) => AROUND.map(([dx, dy]) => ({ dx, dy, gap })));
    let best: (PlacedLabel & { cost: number }) | undefined;
    label.texts.forEach((wording, shortening) => {
      const text = shortened(wording, size.width * 0.55, label.style);
      const width = textWidth(text, label.style) + 4 + (label.dot ? DOT_WIDTH : 0);
      const height = (label.style.size ?? 12) + 3;
      for (const { dx, dy, gap } of spots.length ? spots : [{ dx: 0, dy: 0, gap: 0 }]) {
        const left = x + dx * gap + ((Math.sign(dx) - 1) * width) / 2;
        const top = y + dy * gap + ((Math.sign(dy) - 1) * height) / 2;
        const spot = {
          x: Math.max(0, Math.min(left, size.width - width)),
          y: Math.max(0, Math.min(top, size.height - height)),
          width,
          height,
        };
        const cost = covered(spot) + gap / 14 + Math.abs(dx) / 2 + shortening * SHORTENING_COST;
        if ((best && cost >= best.cost) || overlap(spot, saveButtons)) continue;
        if (!placed.some((other) => overlap(spot, other))) best = { ...spot, cost, label, text };
      }
    });
    if (best) placed.push(best);
  }
  return placed;
}

/** Returns how many points a rectangle would hide, as if the plot had at most 300. */
function density(points: Points, size: Size): (spot: Rectangle) => number {
  const [columns, rows] = [Math.ceil(size.width / CELL) + 1, Math.ceil(size.height / CELL) + 1];
  const counts = new Float32Array(columns * rows);
  const weight = Math.min(1, 300 / points.x.length);
  for (let i = 0; i < points.x.length; i++) {
    const [column, row] = [Math.floor(points.x[i] / CELL), Math.floor(points.y[i] / CELL)];
    if (column >= 0 && column < columns) counts[row * columns + column] += weight;
  }
  return ({ x, y, width, height }) => {
    let total = 0;
    for (let row = Math.floor(y / CELL); row * CELL < y + height; row++) {
      for (let column = Math.floor(x / CELL); column * CELL < x + width; column++) {
        total += counts[row * columns + column] ?? 0;
      }
    }
    return total;
  };
}
