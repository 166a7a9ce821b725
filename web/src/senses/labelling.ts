/** The user's labels: reading them, and changing them one request after another. */

import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Failure } from "../api/backend";
import { ofModels, useQuery } from "../api/hooks";
import type { Answer, Arguments, Labels, Question } from "../api/types";
import { useField } from "../parts/Form";
import { useApp } from "../state/app";
import type { Theme } from "../state/theme";

export const USUAL_SET = "default";
/** The answers that a changed label outdates. */
const FOLLOWERS: Question[] = [
  "senses",
  "inventory",
  "rank_models",
  "agreement",
  "shares",
  "change",
  "preferences",
];

type Change = "label" | "rename" | "undo" | "import_labels";
type Own<Q extends Question> = Omit<Arguments<Q>, "options" | "labels">;

export const senseColour = (labels: Labels, sense: string | null, theme: Theme) =>
  sense === null
    ? theme.missing
    : theme.categories[Math.max(0, labels.names.indexOf(sense)) % theme.categories.length];

export function useLabelling(wanted = true) {
  const { cache, view } = useApp();
  const [set] = useField("set", USUAL_SET);
  const asked = { ...ofModels(view.options), labels: set || USUAL_SET };
  const query = useQuery("senses", wanted ? asked : null);
  const [problem, setProblem] = useState("");
  const state = useRef({ last: Promise.resolve(), actions: [] as number[], names: [] as string[] });

  // Another tab may have been labelling.
  useEffect(() => {
    const refresh = () => cache.forget(FOLLOWERS);
    addEventListener("focus", refresh);
    return () => removeEventListener("focus", refresh);
  }, [cache]);
  // A sense keeps its key and its colour while the page is open.
  const data = query?.data;
  const labels = useMemo(() => {
    if (!data) return undefined;
    const kept = state.current.names.filter((name) => data.names.includes(name));
    state.current.names = [...new Set([...kept, ...data.names])];
    return { ...data, names: state.current.names };
  }, [data]);

  function send<Q extends Change>(question: Q, args: () => Own<Q>) {
    const sent = state.current.last.then(async (): Promise<Answer<Q> | undefined> => {
      try {
        const result = await cache.perform(question, { ...asked, ...args() } as Arguments<Q>);
        if (question === "import_labels") state.current.actions = [];
        else if (typeof result === "number") state.current.actions.push(result);
        setProblem("");
        return result;
      } catch (error) {
        setProblem(`Not saved: ${(error as Failure).message}`);
      } finally {
        cache.forget(FOLLOWERS);
      }
    });
    state.current.last = sent.then(() => undefined);
    return sent;
  }
  return {
    ...{ query, labels, asked, problem },
    label: (rows: number[], sense: string | null) => send("label", () => ({ rows, sense })),
    rename: (old: string, name: string) => send("rename", () => ({ old, new: name })),
    take: (name: string, content: string) => send("import_labels", () => ({ name, content })),
    /** This tab's own last change, so that it does not take back another tab's. */
    undo: () => send("undo", () => ({ action: state.current.actions.pop() ?? null })),
  };
}

export type Labelling = ReturnType<typeof useLabelling> & { labels: Labels };
