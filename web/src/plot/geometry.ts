/** Where the points of a scatter plot are on screen, and which of them a gesture means. */

import { extent } from "d3-array";
import type { ZoomTransform } from "d3-zoom";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Numbers } from "../api/types";
import { range } from "../format";
import type { Size } from "./Figure";
import type { Points } from "./painter";

/** Coordinates around 0, with the longer side of length 1. A lost point has NaN. */
export interface Plane {
  x: Float32Array;
  y: Float32Array;
  width: number;
  height: number;
}

export interface Screen extends Points {
  lost: number[];
  /** The height of the plot proper; the lost points lie below it. */
  floor: number;
}

const GLIDE_MS = 500;
const MOST_GLIDING = 5000;
const LOST_LABEL_WIDTH = 64;

function toPlane(x: Numbers, y: Numbers): Plane {
  const [[left = 0, right = 0], [bottom = 0, top = 0]] = [x, y].map((a) => extent(a, (v) => v));
  const side = Math.max(right - left, top - bottom) || 1;
  return {
    x: Float32Array.from(x, (v) => (v === null ? NaN : (v - (left + right) / 2) / side)),
    y: Float32Array.from(y, (v) => (v === null ? NaN : ((bottom + top) / 2 - v) / side)),
    width: (right - left) / side,
    height: (top - bottom) / side,
  };
}

/** New coordinates are reached gradually, so that the eye can follow each point. */
export function usePlane(x: Numbers, y: Numbers): [Plane, boolean] {
  const target = useMemo(() => toPlane(x, y), [x, y]);
  const last = useRef(target);
  const [between, setBetween] = useState<Plane | null>(null);
  useLayoutEffect(() => {
    const from = last.current;
    last.current = target;
    const still = matchMedia("(prefers-reduced-motion: reduce)").matches;
    const count = target.x.length;
    if (from === target || from.x.length !== count || count > MOST_GLIDING || still) return;
    const start = performance.now();
    let frame = 0;
    const step = () => {
      const time = (performance.now() - start) / GLIDE_MS;
      if (time >= 1) return setBetween(null);
      const eased = time * time * (3 - 2 * time);
      const mix = (a: number, b: number) => (Number.isNaN(a) ? b : a + (b - a) * eased);
      setBetween({
        x: target.x.map((value, i) => mix(from.x[i], value)),
        y: target.y.map((value, i) => mix(from.y[i], value)),
        width: mix(from.width, target.width),
        height: mix(from.height, target.height),
      });
      frame = requestAnimationFrame(step);
    };
    step();
    return () => (cancelAnimationFrame(frame), setBetween(null));
  }, [target]);
  return between?.x.length === target.x.length ? [between, true] : [target, false];
}

/** Both axes get the same scale. */
export function toScreen(
  plane: Plane,
  sizes: Float32Array,
  size: Size,
  zoom: ZoomTransform,
): Screen {
  const count = plane.x.length;
  const lost = range(count).filter((i) => Number.isNaN(plane.x[i]));
  const side = Math.min(size.width, size.height);
  const usual = Math.max(1.1, Math.min(5, (0.3 * side) ** 0.8 / Math.sqrt(count) + 0.5));

  const room = Math.max(1, size.width - LOST_LABEL_WIDTH - 10);
  const step = Math.min(2 * usual + 3, Math.sqrt((room * size.height * 0.12) / lost.length));
  const columns = Math.max(1, Math.floor(room / step));
  const strip = lost.length ? Math.max(18, Math.ceil(lost.length / columns) * step + 6) : 0;
  const floor = Math.max(0, size.height - strip);

  const margin = Math.min(56, side * 0.12);
  const scale = Math.min(
    (size.width - margin) / Math.max(plane.width, 0.2),
    (floor - margin) / Math.max(plane.height, 0.2),
  );
  const x = plane.x.map((value) => zoom.applyX(size.width / 2 + value * scale));
  const y = plane.y.map((value) => zoom.applyY(floor / 2 + value * scale));
  const radius = sizes.map((factor) => factor * Math.min(usual * zoom.k ** 0.4, 6));
  const top = floor + (strip - Math.ceil(lost.length / columns) * step) / 2;
  // Zooming must not carry other points in among the lost ones.
  if (strip) y.forEach((value, i) => value > floor && (x[i] = y[i] = NaN));
  lost.forEach((i, k) => {
    x[i] = LOST_LABEL_WIDTH + (0.5 + (k % columns)) * step;
    y[i] = top + (0.5 + Math.floor(k / columns)) * step;
    radius[i] = Math.min(usual, step * 0.45);
  });
  return { x, y, radius, lost, floor };
}

export function nearestPoint(points: Points, x: number, y: number, within: number): number | null {
  let [best, least] = [null as number | null, within * within];
  for (let i = 0; i < points.x.length; i++) {
    const square = (points.x[i] - x) ** 2 + (points.y[i] - y) ** 2;
    if (square < least) [best, least] = [i, square];
  }
  return best;
}

/** The nearest point that lies roughly in a direction. */
export function nextPoint(points: Points, from: number, dx: number, dy: number): number {
  let [best, least] = [from, Infinity];
  for (let i = 0; i < points.x.length; i++) {
    const [x, y] = [points.x[i] - points.x[from], points.y[i] - points.y[from]];
    const ahead = x * dx + y * dy;
    const cost = ahead + 2 * Math.abs(x * dy - y * dx);
    if (ahead > 0 && cost < least) [best, least] = [i, cost];
  }
  return best;
}

export function pointsInside(points: Points, outline: number[][]): number[] {
  const [[left, right], [top, bottom]] = [0, 1].map((axis) => extent(outline, (c) => c[axis]));
  return range(points.x.length).filter((i) => {
    const [x, y] = [points.x[i], points.y[i]];
    if (!(x >= left! && x <= right! && y >= top! && y <= bottom!)) return false;
    let inside = false;
    for (let k = 0, before = outline.length - 1; k < outline.length; before = k++) {
      const a = outline[k];
      const b = outline[before];
      if (a[1] > y !== b[1] > y && x < a[0] + ((y - a[1]) * (b[0] - a[0])) / (b[1] - a[1])) {
        inside = !inside;
      }
    }
    return inside;
  });
}
