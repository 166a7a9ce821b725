/** Ways of reading a sample and its clouds. */

import { median } from "d3-array";
import type { Cloud, Cluster, Sample } from "../api/types";
import { range } from "../format";
import { type Bin, type Variable, varies } from "../plot/styling";
import { selecting } from "../state/app";
import type { Theme } from "../state/theme";
import type { View } from "../state/view";

export const SEPARATOR = "\x1f";

export const plainSide = (side: string) => side.replaceAll(SEPARATOR, "");

export const plainLine = (sample: Sample, row: number) =>
  plainSide(sample.left[row]) + sample.target[row] + plainSide(sample.right[row]);

/** The cells of `cloud.marks` that belong to a token. */
export function cellsOf({ marks }: Cloud, row: number): number[] {
  return range(marks.pointers[row + 1] - marks.pointers[row]).map((k) => marks.pointers[row] + k);
}

export function wordsOf(cloud: Cloud, row: number): string[] {
  return [...new Set(cellsOf(cloud, row).map((cell) => cloud.words[cloud.marks.words[cell]]))];
}

/** The tokens that have any of the context words. */
export function tokensWith(cloud: Cloud, words: string[]): number[] {
  const sought = new Set(words);
  const wanted = cloud.words.map((word) => sought.has(word));
  const has = (row: number) => cellsOf(cloud, row).some((cell) => wanted[cloud.marks.words[cell]]);
  return range(cloud.x.length).filter(has);
}

/** The change that selects the tokens of some context words. */
export function pickingWords(cloud: Cloud, words: string[]): Partial<View> {
  return { ...selecting(tokensWith(cloud, words)), pickedWords: words };
}

/** For each context word of some tokens, how many of them have it. */
export function wordCounts({ marks, words }: Cloud, rows: number[]): Map<string, number> {
  const [counts, last] = [new Int32Array(words.length), new Int32Array(words.length).fill(-1)];
  for (const row of rows) {
    for (let cell = marks.pointers[row]; cell < marks.pointers[row + 1]; cell++) {
      const word = marks.words[cell];
      if (last[word] !== row) counts[word]++;
      last[word] = row;
    }
  }
  return new Map(words.map((word, k): [string, number] => [word, counts[k]]).filter(([, n]) => n));
}

export function clusterColour(cluster: number | null, theme: Theme): string {
  return cluster ? theme.categories[(cluster - 1) % theme.categories.length] : theme.missing;
}

export const clusterTitle = ({ cluster, name }: Cluster) =>
  cluster ? `${cluster}. ${name}` : name;

function remembered<T>(make: (cloud: Cloud) => T): (cloud: Cloud) => T {
  const known = new WeakMap<Cloud, T>();
  return (cloud) => known.get(cloud) ?? known.set(cloud, make(cloud)).get(cloud)!;
}

/** The rows of each cluster by its number; those of the lost tokens under null. */
export const membersOf = remembered((cloud) => {
  const members = new Map<number | null, number[]>();
  cloud.cluster.forEach((cluster, row) => {
    if (!members.has(cluster)) members.set(cluster, []);
    members.get(cluster)!.push(row);
  });
  return members;
});

/** The member that lies nearest to the middle of its cluster on the plot. */
export function middleOf(cloud: Cloud, members: number[]): number {
  const [x, y] = [cloud.x, cloud.y].map((axis) => median(members, (row) => axis[row])!);
  const distance = (row: number) => Math.hypot(cloud.x[row]! - x, cloud.y[row]! - y);
  return members.reduce((best, row) => (distance(row) < distance(best) ? row : best));
}

/** What a cloud says of each token. */
export const cloudVariables = remembered((cloud): Variable[] => {
  const members = membersOf(cloud);
  const bins: Bin[] = cloud.clusters.map((cluster) => ({
    label: clusterTitle(cluster),
    short: cluster.cluster ? String(cluster.cluster) : "none",
    members: members.get(cluster.cluster)!,
    muted: !cluster.cluster,
  }));
  if (members.has(null)) bins.push({ label: "lost", members: members.get(null)!, muted: true });
  const nearest = bins
    .map((bin, k) => {
      const cluster = cloud.clusters[k]?.cluster ?? null;
      return {
        ...bin,
        members: range(cloud.x.length).filter((row) => cloud.nearest[row] === cluster),
      };
    })
    .filter((bin) => bin.members.length);
  const patterns = cloud.pattern.map((pattern) =>
    pattern ? `${pattern}. ${cloud.patterns[pattern - 1].name}` : null,
  );
  const types = new Map<number | null, string>(cloud.clusters.map((c) => [c.cluster, c.type]));
  return [
    { name: "cluster", numeric: false, values: cloud.cluster, bins },
    { name: "nearest cluster", numeric: false, values: cloud.nearest, bins: nearest },
    ...(cloud.patterns.length ? [{ name: "pattern", numeric: false, values: patterns }] : []),
    { name: "cloud type", numeric: false, values: cloud.cluster.map((c) => types.get(c) ?? null) },
    { name: "probability", numeric: true, values: cloud.probability },
    { name: "eps", numeric: true, values: cloud.eps },
    { name: "context words", numeric: true, values: cloud.context_words },
  ];
});

export const metadataOf = (sample: Sample): Variable[] => sample.columns.filter(varies);

/** The column that says most about a line: its sense if it has one, else the first metadata. */
export function tellingColumn(sample: Sample): Variable | undefined {
  const columns = metadataOf(sample);
  const named = (name: string) => columns.find((column) => column.name.toLowerCase() === name);
  const metadata = columns.find(({ name }) => name !== "target" && name !== "document");
  return named("sense") ?? metadata ?? named("document");
}
