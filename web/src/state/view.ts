/** Everything that says what is on screen, and how it is written in the address. */

import { keyOf } from "../api/backend";
import { settingNamed } from "../api/settings";
import type { Options, Thresholds } from "../api/types";

export const RECOMMENDED = "recommended";
export const PATTERNS = "patterns";
export const MOST_COMPARED = 9;

export const DEFAULTS = {
  options: {} as Options,
  /** A view of a study or of the corpus, or help. */
  page: "cloud",
  model: RECOMMENDED,
  /** The chosen models. With none, the recommended one and the medoids are compared. */
  models: [] as string[],
  /** Rows of the sample, ascending. */
  selection: [] as number[],
  /** What made the selection, if it was context words or bars of the metadata charts. */
  pickedWords: [] as string[],
  pickedBins: {} as Record<string, number[]>,
  pickedValues: {} as Record<string, string[]>,
  colour: "cluster",
  shape: "",
  size: "",
  opacity: "eps",
  modelColour: "group",
  modelShape: "",
  modelSize: "",
  badge: "",
  panel: "",
  thresholds: {} as Thresholds,
  rawLines: false,
  measure: "selected",
  /** The values of the controls in parts/Form. */
  form: {} as Record<string, string>,
  /** The row whose document is open. */
  reading: -1,
  /** The digest of the sample whose rows `selection` and `reading` count. */
  sample: "",
};

export type View = typeof DEFAULTS;

function encodeRows(rows: number[]): string {
  const bytes = new Uint8Array((rows.at(-1)! >> 3) + 1);
  for (const row of rows) bytes[row >> 3] |= 1 << (row & 7);
  const bits = "-" + btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  const list = rows.join(".");
  return list.length <= bits.length ? list : bits.replaceAll("+", "-").replaceAll("/", "_");
}

function decodeRows(text: string): number[] {
  if (!text.startsWith("-")) {
    const rows = new Set(text.split(".").map(Number));
    return [...rows].filter((row) => Number.isInteger(row) && row >= 0).sort((a, b) => a - b);
  }
  const bytes = atob(text.slice(1).replaceAll("-", "+").replaceAll("_", "/"));
  const rows = Array.from({ length: bytes.length * 8 }, (_, row) => row);
  return rows.filter((row) => (bytes.charCodeAt(row >> 3) >> (row & 7)) & 1);
}

export function encodeView({ options, selection, sample, ...rest }: View): string {
  const { words = [], ...others } = options;
  const address = new URLSearchParams(words.map((word) => ["word", word]));
  for (const [name, value] of Object.entries({ ...others, ...rest })) {
    if (value === undefined || keyOf(value) === keyOf(DEFAULTS[name as keyof View])) continue;
    address.set(name, typeof value === "string" ? value : JSON.stringify(value));
  }
  if (selection.length) address.set("selection", encodeRows(selection));
  if (sample && (selection.length || rest.reading >= 0)) address.set("sample", sample);
  return address.toString();
}

/** Whatever does not make sense is passed over: an address may have been cut short or edited. */
export function decodeView(text: string, start: View): View {
  const address = new URLSearchParams(text);
  const view: Record<string, unknown> = { ...start };
  const options: Record<string, unknown> = {};
  for (const [name, value] of address) {
    // The words are written as `word`, once for each.
    const setting = name !== "words" && settingNamed(name);
    try {
      if (name === "word") options.words = address.getAll("word");
      else if (name === "selection") view.selection = decodeRows(value);
      else if (setting) options[name] = setting.is_text ? value : JSON.parse(value);
      else if (name !== "options" && Object.hasOwn(DEFAULTS, name)) {
        const usual = DEFAULTS[name as keyof View];
        const given: unknown = typeof usual === "string" ? value : JSON.parse(value);
        if (fits(name, given, usual)) view[name] = given;
      }
    } catch {
      continue;
    }
  }
  return { ...(view as View), options: Object.keys(options).length ? options : start.options };
}

function fits(name: string, given: unknown, usual: unknown): boolean {
  if (Array.isArray(usual))
    return Array.isArray(given) && given.every((v) => typeof v === "string");
  if (given === null || typeof given !== typeof usual) return false;
  if (name === "form") return Object.values(given as object).every((v) => typeof v === "string");
  return !name.startsWith("picked") || Object.values(given as object).every(Array.isArray);
}
