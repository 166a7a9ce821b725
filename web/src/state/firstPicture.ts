import type { Corpus } from "../api/types";
import { PATTERNS, RECOMMENDED, type View } from "./view";

/** What to ask for first, if the cloud in view has to wait for a transformer. */
export function firstPicture(corpus: Corpus | undefined, { model, options }: View) {
  const { transformer = "auto" } = options;
  const isRead = transformer === "auto" ? corpus?.sense_model?.is_present : transformer !== "none";
  return isRead && model === RECOMMENDED ? { options, model: PATTERNS } : null;
}
