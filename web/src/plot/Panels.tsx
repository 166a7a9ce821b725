import { max, min, ticks } from "d3-array";
import { useCallback } from "preact/hooks";
import type { Theme } from "../state/theme";
import { Chart, type Region, type Scene } from "./Chart";
import type { Size } from "./Figure";
import { type Painter, shortened, textWidth } from "./painter";

/** On an axis of time, it has a start and an end. */
export interface Group {
  name: string;
  n: number;
  start?: number;
  end?: number;
}

export interface Bar {
  value: number;
  low: number | null;
  high: number | null;
  tip: string;
  choose: () => void;
}

/** It has a bar for each group. */
export interface Panel {
  label: string;
  colour: string;
  bars: Bar[];
}

interface Props {
  name: string;
  up: string;
  groups: Group[];
  panels: Panel[];
  /** A moment to mark on the axis of time, and its interval. */
  moment?: { at: number; from: number; to: number };
}

const [LEFT, GAP, TITLE, FOOT] = [46, 14, 26, 34];
const [LEAST_HEIGHT, FEW_TOKENS] = [66, 10];
const round = new Intl.NumberFormat("en-US", { useGrouping: false, maximumFractionDigits: 2 });

/** Small multiples on one scale, with intervals. A bar of few tokens is pale. */
export function Panels({ name, up, groups, panels, moment }: Props) {
  const scene = useCallback(
    ({ width, height }: Size, theme: Theme): Scene => {
      const fits = Math.max(1, Math.floor((height - FOOT) / LEAST_HEIGHT));
      const across = Math.min(Math.ceil(panels.length / fits), 4);
      const down = Math.ceil(panels.length / across);
      const [wide, tall] = [(width - LEFT) / across - GAP, (height - FOOT) / down];
      const timed = groups[0].start !== undefined;
      const spans = groups.map(({ start, end }, k) => [start ?? k + 0.1, end ?? k + 0.9]);
      const [first, last] = timed
        ? [min(spans, (span) => span[0])!, max(spans, (span) => span[1])!]
        : [0, groups.length];
      const top = max(panels, ({ bars }) => max(bars, (bar) => bar.high ?? bar.value)) || 1;
      const marks = ticks(0, top, tall > 110 ? 4 : 2);
      const quiet = { colour: theme.faint, size: 10, align: "middle" as const };
      const frames = panels.map((_, k) => {
        const [left, roof] = [LEFT + (k % across) * (wide + GAP), Math.floor(k / across) * tall];
        const x = (at: number) => left + ((at - first) / (last - first || 1)) * wide;
        const y = (value: number) => roof + tall - (value / top) * (tall - TITLE);
        const edges = spans.map(([from, to]) => [x(from), Math.max(x(to) - 1, x(from) + 2)]);
        return { left, roof, x, y, edges };
      });

      function drawPanel(painter: Painter, { label, colour, bars }: Panel, k: number) {
        const { left, roof, x, y, edges } = frames[k];
        const box = (from: number, to: number, value: number) => [
          ...[[from, y(0)], [from, y(value)], [to, y(value)], [to, y(0)]], // prettier-ignore
        ];
        const title = { colour: theme.ink, size: 11, bold: true };
        painter.text(shortened(label, wide, title), left, roof + 18, title);
        for (const mark of marks) {
          painter.line([[left, y(mark)], [left + wide, y(mark)]], theme.rule); // prettier-ignore
          if (k % across === 0)
            painter.text(round.format(mark), left - 4, y(mark), { ...quiet, align: "end" });
        }
        if (moment) painter.polygon(box(x(moment.from), x(moment.to), top), theme.ink, 0.08);
        bars.forEach(({ value, low, high }, g) => {
          const [from, to] = edges[g];
          painter.polygon(box(from, to, value), colour, groups[g].n < FEW_TOKENS ? 0.3 : 0.8);
          if (low === null || high === null) return;
          painter.line([low, high].map((end) => [(from + to) / 2, y(end)]), theme.ink); // prettier-ignore
        });
        if (moment) painter.line(box(x(moment.at), 0, top).slice(0, 2), theme.ink, true);
      }

      /** Under each column: the times or the names, and then n where it has room. */
      function drawFoot(painter: Painter, column: number) {
        const [{ x, edges }, floor] = [frames[column], height - FOOT];
        for (const mark of timed ? ticks(first, last, Math.max(2, wide / 70)) : [])
          painter.text(round.format(mark), x(mark), floor + 10, quiet);
        let taken = -Infinity;
        groups.forEach(({ name, n }, g) => {
          const [middle, half] = [(edges[g][0] + edges[g][1]) / 2, textWidth(`${n}`, quiet) / 2];
          if (middle - half < taken) return;
          taken = middle + half + 4;
          painter.text(`${n}`, middle, floor + 25, quiet);
          const room = wide / groups.length;
          if (!timed) painter.text(shortened(name, room, quiet), middle, floor + 10, quiet);
        });
      }

      return {
        // A bar's whole column answers, so that a low one can be chosen too.
        regions: panels.flatMap(({ bars }, k) =>
          bars.map(({ tip, choose }, g): Region => {
            const [[from, to], y] = [frames[k].edges[g], frames[k].y(top)];
            return { x: from, y, width: to - from, height: tall - TITLE, tip: () => tip, choose };
          }),
        ),
        draw(painter) {
          panels.forEach((panel, k) => drawPanel(painter, panel, k));
          for (let column = 0; column < across; column++) drawFoot(painter, column);
          painter.text(up, 8, (height - FOOT) / 2, { ...quiet, upright: true });
          painter.text("n", LEFT - 14, height - FOOT + 25, { ...quiet, align: "end" });
        },
      };
    },
    [up, groups, panels, moment],
  );
  return <Chart {...{ name, scene }} />;
}
