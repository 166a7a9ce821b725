import { max, min, sum } from "d3-array";
import type { ComponentChildren } from "preact";
import { useCallback } from "preact/hooks";
import type { Theme } from "../state/theme";
import { Chart, type Scene } from "./Chart";
import type { Size } from "./Figure";
import { box, shortened, textWidth } from "./painter";

export interface Bar {
  label: string;
  /** Stacked from zero. */
  parts: { value: number; colour: string; alpha?: number }[];
  /** Written at the right. */
  note: string;
  bold?: boolean;
  tip?: ComponentChildren;
  choose?: () => void;
}

const ROW = 21;
const TOP = 6;

export function Bars({ name, bars }: { name: string; bars: Bar[] }) {
  const scene = useCallback(
    ({ width }: Size, theme: Theme): Scene => {
      const widest = max(bars, (bar) => textWidth(bar.label, { bold: true })) ?? 0;
      const left = Math.min(widest, width * 0.5) + 12;
      const right = (max(bars, (bar) => textWidth(bar.note)) ?? 0) + 12;
      const totals = [0, ...bars.map((bar) => sum(bar.parts, (part) => part.value))];
      const scale = (width - left - right) / (max(totals)! - min(totals)! || 1);
      const zero = left - min(totals)! * scale;
      return {
        regions: bars.map((bar, k) => ({
          ...{ x: 1, y: TOP + k * ROW, width: width - 2, height: ROW, choose: bar.choose },
          tip: () => bar.tip ?? `${bar.label}: ${bar.note}`,
        })),
        draw(painter) {
          bars.forEach(({ label, parts, note, bold }, k) => {
            const y = TOP + (k + 0.5) * ROW;
            const style = { colour: theme.ink, bold, align: "end" as const };
            painter.text(shortened(label, left - 10, style), left - 8, y, style);
            painter.text(note, width - 4, y, { colour: theme.faint, align: "end" });
            let x = zero;
            for (const { value, colour, alpha } of parts) {
              painter.polygon(box(x, y - 7, value * scale, 14), colour, alpha);
              x += value * scale;
            }
          });
        },
      };
    },
    [bars],
  );
  return (
    <div class="bars" style={{ height: `${bars.length * ROW + 2 * TOP}px` }}>
      <Chart name={name} scene={scene} />
    </div>
  );
}
