import type { Value } from "./api/types";

export const whole = (count: number) => count.toLocaleString("en-US");
export const percent = (share: number) => `${Math.round(share * 100)}%`;
export const counted = (count: number, noun: string) =>
  `${whole(count)} ${noun}${count === 1 ? "" : "s"}`;

/** Years and codes are numbers too, so whole numbers get no commas. */
export function shown(value: Value | undefined): string {
  if (typeof value === "number" && !Number.isInteger(value)) {
    return Math.abs(value) >= 100 ? value.toFixed(0) : value.toFixed(2);
  }
  return typeof value === "boolean" ? (value ? "yes" : "no") : String(value ?? "");
}

/** Keeps the digits of small values, such as a p. */
export function shownSmall(value: Value | undefined): string {
  if (typeof value !== "number" || !value || Math.abs(value) >= 0.1) return shown(value);
  return Math.abs(value) < 0.001 ? value.toExponential(1) : value.toFixed(3);
}

/** "bound5-5lex.PPMIno.LENGTHFOC.SOCPOSall" as "bound 5-5 lex · PPMI no · FOC all". */
export function modelTitle(name: string): string {
  if (name === "recommended") return "Recommended model";
  if (name === "patterns") return "Count model";
  return name
    .replace(/bound(\d+-\d+)/, "bound $1 ")
    .replace(/^LEMMAPATH/, "path ")
    .replace(/^LEMMAREL/, "relations ")
    .replace(".PPMI", " · PPMI ")
    .replace(".LENGTH", " · ")
    .replace(".SOCPOS", "\u00a0");
}

/** Other text is left for the server to judge, and to explain. */
export const wholeOrText = (text: string) => (/^\d+$/.test(text) ? Number(text) : text);

export const range = (length: number) => Array.from({ length }, (_, index) => index);
