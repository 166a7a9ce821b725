/** Regular expressions run on a thread of their own, which is stopped if a pattern runs away. */

import { useEffect, useState } from "preact/hooks";

const PATIENCE_MS = 1500;
const PAUSE_MS = 150;
const WORKER = `onmessage = ({ data: [pattern, texts] }) =>
  postMessage(texts.map((text) => pattern.test(text)))`;

export interface Search {
  /** For each text, whether it matches; missing while there is no pattern. */
  matches?: boolean[];
  problem?: string;
}

function compile(pattern: string): RegExp | undefined {
  // The Unicode flag allows \p{L}, but refuses harmless escapes such as \-.
  for (const flags of ["iu", "i"]) {
    try {
      return new RegExp(pattern.normalize("NFC"), flags);
    } catch {
      continue;
    }
  }
}

export function useSearch(pattern: string, texts: () => string[]): Search {
  const [found, setFound] = useState<Search & { texts?: unknown }>({});
  useEffect(() => {
    if (!pattern) return setFound({});
    const compiled = compile(pattern);
    if (!compiled)
      return setFound({ texts, problem: "This is not yet a whole regular expression." });
    const address = URL.createObjectURL(new Blob([WORKER], { type: "text/javascript" }));
    let worker: Worker | undefined;
    const stop = () => (clearTimeout(timer), worker?.terminate(), URL.revokeObjectURL(address));
    const finish = (search: Search) => (stop(), setFound({ ...search, texts }));
    let timer = setTimeout(() => {
      worker = new Worker(address);
      worker.onmessage = ({ data }: MessageEvent<boolean[]>) => finish({ matches: data });
      worker.postMessage([compiled, texts().map((text) => text.normalize("NFC"))]);
      const problem = "This pattern takes too long, and was stopped. Avoid repeating a repetition.";
      timer = setTimeout(() => finish({ problem }), PATIENCE_MS);
    }, PAUSE_MS);
    return stop;
  }, [pattern, texts]);
  return found.texts === texts ? found : {};
}
