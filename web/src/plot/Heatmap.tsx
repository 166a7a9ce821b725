import { max } from "d3-array";
import { useCallback } from "preact/hooks";
import type { Numbers } from "../api/types";
import { shown } from "../format";
import type { Theme } from "../state/theme";
import { Chart, type Scene } from "./Chart";
import type { Size } from "./Figure";
import { box, shortened, textWidth } from "./painter";

export interface Heading {
  /** Written on the axes. */
  label: string;
  /** Written in the tooltip. */
  title: string;
  colour?: string;
}

interface Props {
  name: string;
  headings: Heading[];
  distances: Numbers[];
}

/** Closer pairs are darker. */
export function Heatmap({ name, headings, distances }: Props) {
  const scene = useCallback(
    (size: Size, theme: Theme): Scene => {
      const widest = max(headings, (heading) => textWidth(heading.label, { size: 11 })) ?? 0;
      const wanted = Math.min(widest + 18, 110);
      const room = Math.min(size.width, size.height) - 8;
      const labelled = (room - wanted) / headings.length >= 9;
      const margin = labelled ? wanted : 12;
      const side = Math.max(1, Math.min(64, (room - margin) / headings.length));
      const left = margin + Math.max(0, (size.width - margin - side * headings.length) / 2);
      const most = max(distances.flat(), (value) => value) || 1;
      const cells = distances.flatMap((row, i) =>
        row.map((value, j) => ({
          ...{ x: left + j * side, y: margin + i * side, width: side, height: side, value },
          tip: () => (
            <>
              <bdi>{headings[i].title}</bdi> and <bdi>{headings[j].title}</bdi>:{" "}
              <b>{value === null ? "cannot be compared" : shown(value)}</b>
            </>
          ),
        })),
      );
      return {
        regions: cells,
        draw(painter) {
          for (const { x, y, value } of cells) {
            const depth = value === null ? 0 : 0.95 - (0.9 * value) / most;
            const gap = Number(side > 6);
            painter.polygon(box(x, y, side - gap, side - gap), theme.categories[0], depth);
            if (side < 30) continue;
            const colour = depth > 0.6 ? "#ffffff" : theme.ink;
            const text = value === null ? "–" : value.toFixed(2);
            painter.text(text, x + side / 2, y + side / 2, { colour, size: 11, align: "middle" });
          }
          headings.forEach(({ label, colour }, k) => {
            const at = k * side;
            if (colour) {
              painter.polygon(box(left - 7, margin + at, 5, side), colour);
              painter.polygon(box(left + at, margin - 7, side, 5), colour);
            }
            if (!labelled) return;
            const style = { colour: theme.ink, size: Math.min(11, side) };
            const text = shortened(label, margin - 14, style);
            const upright = widest > side - 4;
            painter.text(text, left - 11, margin + at + side / 2, { ...style, align: "end" });
            const align = upright ? "start" : "middle";
            painter.text(text, left + at + side / 2, margin - 11, { ...style, upright, align });
          });
        },
      };
    },
    [headings, distances],
  );
  return <Chart name={name} scene={scene} />;
}
