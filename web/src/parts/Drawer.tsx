import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

interface Props {
  title: string;
  onClose: () => void;
  children: ComponentChildren;
}

/** A sheet over the right of the page. It takes the focus, and gives it back when it closes. */
export function Drawer({ title, onClose, children }: Props) {
  const sheet = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    const before = (sheet.current!.getRootNode() as Document).activeElement as HTMLElement | null;
    sheet.current!.focus();
    return () => before?.focus();
  }, []);
  const onKeyDown = (event: KeyboardEvent) => {
    event.stopPropagation();
    if (event.key === "Escape") onClose();
  };
  return (
    <>
      <div class="veil" onClick={onClose} />
      <section
        class="drawer"
        role="dialog"
        aria-label={title}
        tabIndex={-1}
        ref={sheet}
        onKeyDown={onKeyDown}
      >
        <header>
          <h2>
            <bdi>{title}</bdi>
          </h2>
          <button onClick={onClose}>Close</button>
        </header>
        {children}
      </section>
    </>
  );
}
