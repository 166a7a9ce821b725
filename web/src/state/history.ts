import { useCallback, useEffect, useRef, useState } from "preact/hooks";
import { decodeView, encodeView, type View } from "./view";

/** Changing one of these is a step that the back button undoes; the rest only amend the step. */
const STEPS: (keyof View)[] = ["options", "page", "model", "form", "reading"];
/** Safari refuses more than a hundred changes of address in half a minute. */
const AMEND_MS = 350;

export function useView(start: View, inAddress: boolean) {
  const read = useCallback(
    () => (inAddress ? decodeView(location.hash.slice(1), start) : start),
    [inAddress, start],
  );
  const [view, setView] = useState(read);
  const latest = useRef({ view, amended: 0, timer: 0 });

  useEffect(() => {
    if (!inAddress) return;
    const follow = () => {
      clearTimeout(latest.current.timer);
      setView((latest.current.view = read()));
    };
    addEventListener("popstate", follow);
    return () => removeEventListener("popstate", follow);
  }, [inAddress, read]);

  const update = useCallback(
    (change: Partial<View>) => {
      const state = latest.current;
      const before = state.view;
      setView((state.view = { ...before, ...change }));
      if (!inAddress) return;
      const amend = (shown: View) => {
        state.amended = Date.now();
        history.replaceState(null, "", `#${encodeView(shown)}`);
      };
      clearTimeout(state.timer);
      if (STEPS.some((name) => state.view[name] !== before[name])) {
        amend(before);
        history.pushState(null, "", `#${encodeView(state.view)}`);
      } else {
        const wait = Math.max(0, state.amended + AMEND_MS - Date.now());
        state.timer = setTimeout(() => amend(state.view), wait);
      }
    },
    [inAddress],
  );
  return [view, update] as const;
}
