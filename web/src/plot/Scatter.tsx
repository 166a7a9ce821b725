import { select } from "d3-selection";
import { zoom, zoomIdentity } from "d3-zoom";
import type { ComponentChildren } from "preact";
import { useCallback, useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Numbers } from "../api/types";
import { range } from "../format";
import { toggled, useApp } from "../state/app";
import { Observable } from "../state/observable";
import { drawScatter } from "./drawScatter";
import { cleared, Figure, useSize } from "./Figure";
import { nearestPoint, nextPoint, pointsInside, toScreen, usePlane } from "./geometry";
import { type Label, placeLabels } from "./labels";
import { box, canvasPainter, type Painter } from "./painter";
import type { KeyEntry, MarkStyles } from "./styling";

interface Props {
  name: string;
  x: Numbers;
  y: Numbers;
  styles: MarkStyles;
  labels: Label[];
  keyEntries?: KeyEntry[];
  /** Pairs of points to join. */
  edges?: number[][];
  selection: number[];
  /** Is given the new selection, and the points of the gesture alone. */
  onSelect: (selection: number[], gesture: number[]) => void;
  tooltip: (point: number) => ComponentChildren;
  /** Shared between plots of the same points. */
  hovered?: Observable<number | null>;
}

const REACH = 12;
const SHORTEST_DRAG = 5;
const ARROWS: Record<string, [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

/** A click toggles a point, a drag selects many, and the wheel zooms. */
export function Scatter(props: Props) {
  const { name, styles, labels, keyEntries, edges, selection, onSelect } = props;
  const { theme, tool, tip } = useApp();
  const [frame, size] = useSize();
  const overlay = useRef<HTMLCanvasElement>(null);
  const [unshared] = useState(() => new Observable<number | null>(null));
  const hovered = props.hovered ?? unshared;
  const drag = useRef<number[][] | null>(null);

  const [transform, setTransform] = useState(zoomIdentity);
  const [zoomer] = useState(() =>
    zoom<HTMLCanvasElement, unknown>()
      .scaleExtent([1, 60])
      .on("zoom", (event) => setTransform(event.transform)),
  );
  useLayoutEffect(() => {
    zoomer.filter((event: Event) => event.type === "wheel" || tool === "pan");
    zoomer.translateExtent([[0, 0], [size.width, size.height]]); // prettier-ignore
    select(overlay.current!).call(zoomer).on("dblclick.zoom", null);
  }, [zoomer, tool, size]);
  const zoomBy = (factor: number) => zoomer.scaleBy(select(overlay.current!), factor);

  const [plane, moving] = usePlane(props.x, props.y);
  const screen = useMemo(
    () => toScreen(plane, styles.size, size, transform),
    [plane, styles.size, size, transform],
  );
  const placed = useMemo(
    () => (moving ? [] : placeLabels(labels, screen, { ...size, height: screen.floor })),
    [labels, screen, size, moving],
  );
  const draw = useCallback(
    (painter: Painter) =>
      drawScatter(painter, { screen, styles, edges, selection, labels: placed, size, theme }),
    [screen, styles, edges, selection, placed, size, theme],
  );

  const outline = (path: number[][]) => {
    const [[x, y], [toX, toY]] = [path[0], path.at(-1)!];
    return tool === "box" ? box(x, y, toX - x, toY - y) : path;
  };
  const drawOverlay = () => {
    const [context, point] = [cleared(overlay.current!, size), hovered.value];
    overlay.current!.dataset.hovered = String(point ?? "");
    if (drag.current) {
      const [painter, corners] = [canvasPainter(context), outline(drag.current)];
      painter.polygon(corners, theme.categories[0], 0.08);
      painter.line([...corners, corners[0]], theme.ink, true);
    } else if (point !== null) {
      Object.assign(context, { strokeStyle: theme.ink, lineWidth: 2, globalAlpha: 1 });
      context.setLineDash([]);
      context.beginPath();
      context.arc(screen.x[point], screen.y[point], screen.radius[point] + 3.5, 0, 2 * Math.PI);
      context.stroke();
    }
  };
  useLayoutEffect(() => (drawOverlay(), hovered.subscribe(drawOverlay)));
  useEffect(() => () => (hovered.set(null), tip.set(null)), [hovered, tip]);

  const pointAt = (point: number | null) => {
    if (point === hovered.value && !!tip.value === (point !== null)) return;
    hovered.set(point);
    if (point === null) return tip.set(null);
    const { left, top } = overlay.current!.getBoundingClientRect();
    tip.set({
      content: props.tooltip(point),
      x: left + screen.x[point],
      y: top + screen.y[point] + 6,
    });
  };
  const labelAt = (x: number, y: number) =>
    placed.find((l) => x >= l.x && x < l.x + l.width && y >= l.y && y < l.y + l.height)?.label;
  const under = (x: number, y: number) => {
    const label = labelAt(x, y);
    return label?.place === "on"
      ? label.anchor
      : nearestPoint(screen, x, y, label?.members ? 0 : REACH);
  };
  /** Points on the very same spot go together. */
  const toggle = (point: number) => {
    const here = (i: number) => screen.x[i] === screen.x[point] && screen.y[i] === screen.y[point];
    const spot = range(screen.x.length).filter(here);
    onSelect(toggled(selection, spot), spot);
  };

  const surface = {
    class: tool,
    "data-points": size.width ? screen.x.length : undefined,
    "data-selected": selection.length,
    "data-moving": moving,
    onPointerDown(event: PointerEvent) {
      if (event.button !== 0) return;
      drag.current = [[event.offsetX, event.offsetY]];
      overlay.current!.setPointerCapture(event.pointerId);
    },
    onPointerMove({ offsetX: x, offsetY: y }: PointerEvent) {
      if (!drag.current) return pointAt(under(x, y));
      const [lastX, lastY] = drag.current.at(-1)!;
      if (Math.hypot(x - lastX, y - lastY) < SHORTEST_DRAG) return;
      drag.current.push([x, y]);
      pointAt(null);
      if (tool === "pan") drag.current = null;
      drawOverlay();
    },
    onPointerUp({ offsetX: x, offsetY: y, shiftKey }: PointerEvent) {
      const path = drag.current;
      if (!path) return;
      drag.current = null;
      drawOverlay();
      const [point, members] = [under(x, y), labelAt(x, y)?.members];
      if (path.length > 1) {
        const inside = pointsInside(screen, outline([...path, [x, y]]));
        onSelect(shiftKey ? [...new Set([...selection, ...inside])] : inside, inside);
      } else if (point !== null) toggle(point);
      else onSelect(members ? toggled(selection, members) : [], members ?? []);
    },
    onPointerCancel: () => (drag.current = null),
    onPointerLeave: () => pointAt(null),
    onBlur: () => pointAt(null),
    onKeyDown(event: KeyboardEvent) {
      const [point, arrow] = [hovered.value, ARROWS[event.key]];
      const factor = { "+": 1.5, "=": 1.5, "-": 1 / 1.5, "0": 0 }[event.key];
      const middle = () => nearestPoint(screen, size.width / 2, size.height / 2, Infinity);
      if (event.ctrlKey || event.metaKey || event.altKey) return;
      if (arrow) pointAt(point === null ? middle() : nextPoint(screen, point, ...arrow));
      else if (factor !== undefined) zoomBy(factor);
      else if (point !== null && (event.key === "Enter" || event.key === " ")) toggle(point);
      else return;
      event.preventDefault();
    },
  };
  return (
    <Figure {...{ name, frame, size, draw, keyEntries, overlay, surface }}>
      {transform.k > 1 && <button onClick={() => zoomBy(0)}>Reset zoom</button>}
    </Figure>
  );
}
