import type { Corpus } from "../api/types";
import { useApp } from "../state/app";
import { ConcordancePage } from "./ConcordancePage";
import { RankPage } from "./RankPage";
import { WordPage } from "./WordPage";

/** The views that need no study. */
export const CORPUS_PAGES = {
  concordance: {
    label: "Lines",
    about: "Every occurrence of a word or phrase, in its context.",
    Page: ConcordancePage,
  },
  word: { label: "Neighbours", about: "Which words are used like this one?", Page: WordPage },
  rank: {
    label: "Rank words",
    about: "Which words changed most, and which have the most uses?",
    Page: RankPage,
  },
};

export function CorpusPage({ corpus }: { corpus: Corpus }) {
  const { view, update } = useApp();
  const { label, Page } = CORPUS_PAGES[view.page as keyof typeof CORPUS_PAGES];
  return (
    <>
      <div class="study-bar">
        <h1>{label}</h1>
        <p />
        <nav class="segments" aria-label="Views">
          {Object.entries(CORPUS_PAGES).map(([page, own]) => (
            <button
              key={page}
              aria-pressed={page === view.page}
              onClick={() => update({ page, panel: "" })}
            >
              {own.label}
            </button>
          ))}
        </nav>
      </div>
      <Page corpus={corpus} />
    </>
  );
}
