import { opening, useApp } from "../state/app";

/** A word that leads to its lines, its neighbours and its clouds. */
export function WordLink({ word }: { word: string }) {
  const { view, update } = useApp();
  const go = (page: string, form: Record<string, string>) => () =>
    update(page === view.page ? { form: { ...view.form, ...form } } : { page, panel: "", form });
  const [lines, like] = [go("concordance", { query: word }), go("word", { word, expanded: "" })];
  return (
    <span class="word-link">
      <button class="link" onClick={view.page === "word" ? like : lines}>
        <bdi>{word}</bdi>
      </button>
      <span>
        <button onClick={lines}>lines</button>
        {!word.includes(" ") && (
          <>
            <button onClick={like}>neighbours</button>
            <button onClick={() => update(opening({ words: [word] }))}>clouds</button>
          </>
        )}
      </span>
    </span>
  );
}

export const wordCell = (word: string) => <WordLink word={word} />;
