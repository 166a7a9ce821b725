import type { ComponentChildren } from "preact";
import { useApp } from "../state/app";

/** The panels beside a plot. Only the chosen one is made, so only it asks the server anything. */
export function Tabs({ panels }: { panels: Record<string, ComponentChildren> }) {
  const { view, update } = useApp();
  const names = Object.keys(panels);
  const current = names.includes(view.panel) ? view.panel : names[0];
  const choose = (name: string) => update({ panel: name === names[0] ? "" : name });
  const onKeyDown = (event: KeyboardEvent & { currentTarget: HTMLElement }) => {
    const step = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
    if (!step) return;
    const next = (names.indexOf(current) + step + names.length) % names.length;
    choose(names[next]);
    (event.currentTarget.children[next] as HTMLElement).focus();
  };
  return (
    <section class="card side">
      <div class="tabs" role="tablist" onKeyDown={onKeyDown}>
        {names.map((name) => (
          <button
            key={name}
            role="tab"
            aria-selected={name === current}
            tabIndex={name === current ? 0 : -1}
            onClick={() => choose(name)}
          >
            {name}
          </button>
        ))}
      </div>
      <div class="panel" role="tabpanel" aria-label={current} key={current}>
        {panels[current]}
      </div>
    </section>
  );
}
