import type { ComponentChildren } from "preact";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { explanationOf } from "../glossary";
import { useApp } from "../state/app";
import { useObserved } from "../state/observable";

/** Props that show a tooltip under an element while it has the mouse or the focus. */
export function useTip(content: ComponentChildren) {
  const { tip } = useApp();
  const showing = useRef(false);
  const hide = () => ((showing.current = false), tip.set(null));
  const show = ({ currentTarget }: { currentTarget: Element }) => {
    const { left, width, bottom } = currentTarget.getBoundingClientRect();
    showing.current = true;
    tip.set({ content, x: left + width / 2, y: bottom - 4 });
  };
  useEffect(() => () => void (showing.current && tip.set(null)), [tip]);
  return { onPointerEnter: show, onFocus: show, onPointerLeave: hide, onBlur: hide };
}

/** A word that explains itself, if it is in the glossary. */
export function Term({ of, children }: { of: string; children?: ComponentChildren }) {
  const explanation = explanationOf(of);
  const handlers = useTip(explanation);
  if (!explanation) return <bdi class="plain-term">{children ?? of}</bdi>;
  return (
    <span class="term" tabIndex={0} aria-description={explanation} {...handlers}>
      {children ?? of.replace("_", " ")}
    </span>
  );
}

/** A value that shows its calculation. */
export function Formula({ text, children }: { text: string; children: ComponentChildren }) {
  return (
    <span class="term" tabIndex={0} aria-description={text} {...useTip(text)}>
      {children}
    </span>
  );
}

const GAP = 10;

export function Tooltip() {
  const tip = useObserved(useApp().tip);
  const element = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (!tip || !element.current) return;
    const { offsetWidth: width, offsetHeight: height, style, parentElement } = element.current;
    const page = parentElement!.getBoundingClientRect();
    const [x, y] = [tip.x - page.left, tip.y - page.top];
    const above = y + GAP + height > page.height;
    style.left = `${Math.max(GAP, Math.min(x - width / 2, page.width - width - GAP))}px`;
    style.top = `${Math.max(0, above ? y - height - 2.5 * GAP : y + GAP)}px`;
  }, [tip]);
  return (
    tip && (
      <div class="tooltip" role="tooltip" aria-live="polite" ref={element}>
        {tip.content}
      </div>
    )
  );
}
