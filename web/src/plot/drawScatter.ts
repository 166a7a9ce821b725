import { whole } from "../format";
import type { Theme } from "../state/theme";
import type { Size } from "./Figure";
import type { Screen } from "./geometry";
import { DOT_WIDTH, type PlacedLabel } from "./labels";
import type { Painter } from "./painter";
import type { MarkStyles } from "./styling";

const FADED = 0.2;
const MOST_RINGED = 25;

export interface ScatterScene {
  screen: Screen;
  styles: MarkStyles;
  edges?: number[][];
  selection: number[];
  labels: PlacedLabel[];
  size: Size;
  theme: Theme;
}

export function drawScatter(painter: Painter, scene: ScatterScene) {
  const { screen, styles, selection, labels, size, theme } = scene;
  for (const ends of scene.edges ?? [])
    painter.line(
      ends.map((i) => [screen.x[i], screen.y[i]]),
      theme.missing,
    );
  const count = screen.x.length;
  const chosen = new Uint8Array(count).fill(selection.length ? 0 : 1);
  for (const i of selection) chosen[i] = 1;
  const written = new Set(labels.filter((l) => l.label.place === "on").map((l) => l.label.anchor));

  // Marks of one style are drawn together: the faded first, then the grey, then the rest.
  const layers = [0, 1, 2].map(() => new Map<string, number[][]>());
  for (let i = 0; i < count; i++) {
    if (Number.isNaN(screen.x[i]) || written.has(i)) continue;
    const layer = layers[chosen[i] * (2 - styles.muted[i])];
    let batches = layer.get(styles.colour[i]);
    if (!batches) layer.set(styles.colour[i], (batches = []));
    (batches[styles.shape[i] * 11 + Math.round(styles.alpha[i] * 10)] ??= []).push(i);
  }
  layers.forEach((layer, depth) => {
    if (depth === 1 && selection.length > 0 && selection.length <= MOST_RINGED) {
      const rings = { ...screen, radius: Float32Array.from(screen.radius, (r) => r + 1.5) };
      for (const i of selection.filter((i) => !written.has(i) && !Number.isNaN(screen.x[i]))) {
        painter.marks(rings, [i], styles.shape[i], theme.ink, 1);
      }
    }
    for (const [colour, batches] of layer) {
      batches.forEach((batch) => {
        const alpha =
          depth === 0 ? FADED : Math.max(styles.alpha[batch[0]], selection.length && 0.85);
        painter.marks(screen, batch, styles.shape[batch[0]], colour, alpha);
      });
    }
  });

  if (screen.lost.length) {
    painter.line([[0, screen.floor], [size.width, screen.floor]], theme.rule); // prettier-ignore
    const middle = (screen.floor + size.height) / 2;
    painter.text(`${whole(screen.lost.length)} lost`, 6, middle, { colour: theme.faint, size: 11 });
  }
  for (const placed of labels) {
    const { label, text, x, y, width, height } = placed;
    const alpha = (label.members ?? [label.anchor]).some((i) => chosen[i]) ? 1 : 0.45;
    const anchor = [screen.x[label.anchor], screen.y[label.anchor]];
    const edge = [
      Math.max(x, Math.min(anchor[0], x + width)),
      Math.max(y, Math.min(anchor[1], y + height)),
    ];
    if (Math.hypot(edge[0] - anchor[0], edge[1] - anchor[1]) > 20 && alpha === 1) {
      painter.line([anchor, edge], label.dot ?? theme.faint);
    }
    const indent = label.dot ? DOT_WIDTH : 0;
    painter.text(text, x + 2 + indent, y + height / 2, {
      ...label.style,
      halo: theme.paper,
      alpha,
    });
    if (label.dot) {
      const dot = { x: [x + 6, x + 6], y: [y + height / 2, y + height / 2], radius: [6, 4] };
      painter.marks(dot, [0], 1, theme.paper, alpha);
      painter.marks(dot, [1], 1, label.dot, alpha);
    }
  }
}
