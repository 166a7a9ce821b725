/** The settings of a study, as src/firth/clouds/study/settings.py declares them. */

import gridFields from "./gridFields.json";
import declared from "./studySettings.json";
import type { GridField, Options, StudySetting } from "./types";

export const SETTINGS = declared as StudySetting[];
export const GRID_FIELDS = gridFields as GridField[];

export const settingNamed = (name: string) => SETTINGS.find((setting) => setting.name === name);

export function ofStages(options: Options, ...stages: string[]): Options {
  const isWanted = (name: string) => stages.includes(settingNamed(name)?.stage ?? "");
  return Object.fromEntries(Object.entries(options).filter(([name]) => isWanted(name)));
}
