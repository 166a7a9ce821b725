import { useEffect, useState } from "preact/hooks";
import { useQuery } from "../api/hooks";
import type { Arguments, Corpus, RankedWords } from "../api/types";
import { conditionFields, GroupPicker, listOf, Text, useField, useGroups } from "../parts/Form";
import { Methods } from "../parts/Methods";
import { ResultTable } from "../parts/ResultTable";
import { Pending } from "../parts/Status";
import { opening, useApp } from "../state/app";

const USUAL_COUNT = 50;
const POLLING_MS = 1000;

/** The provisional ranking, which is asked for again and again while the work goes on. */
function useSoFar(asked: Arguments<"rank">, running: boolean) {
  const { cache } = useApp();
  const key = JSON.stringify(asked);
  const [found, setFound] = useState<[string, RankedWords | null]>(["", null]);
  useEffect(() => {
    if (!running) return;
    // If this fails, so does the ranking itself, which says why.
    const ask = () => cache.perform("rank_so_far", JSON.parse(key)).catch(() => null);
    const poll = () => void ask().then((table) => table && setFound([key, table]));
    const timer = setInterval(poll, POLLING_MS);
    return () => clearInterval(timer);
  }, [cache, key, running]);
  return found[0] === key ? found[1] : null;
}

export function RankPage({ corpus }: { corpus: Corpus }) {
  const { update, cache } = useApp();
  const by = useGroups(corpus.metadata, !corpus.dated);
  const [given] = useField("words");
  const words = /^\d*$/.test(given) ? Number(given) || (by ? null : USUAL_COUNT) : listOf(given);
  const query = useQuery("rank", { words, by })!;
  const ranking = query.failure ? undefined : query.data;
  const soFar = useSoFar({ words, by }, !!by && !ranking && !query.failure);
  const stopped = query.failure?.kind === "cancelled";
  const shown = ranking ?? (query.failure && !stopped ? null : soFar);
  const open = (text: string) => {
    const { study } = shown!;
    const groups = study.stratify && { page: "change", form: conditionFields(study.stratify) };
    update({ ...opening({ ...study, words: [text] }), ...groups });
  };
  const word = (text: string) => (
    <button class="link" onClick={() => open(text)}>
      <bdi>{text}</bdi>
    </button>
  );
  const hint = by ? "all; or a list, or a number" : `a list, or a number: ${USUAL_COUNT}`;
  return (
    <main class="card whole">
      <div class="controls">
        <GroupPicker
          columns={corpus.metadata}
          none="none: rank by number of uses"
          grouped={!!corpus.dated}
        />
        <Text name="words" label="Words" hint={hint} size={30} />
        {ranking && <Methods text={ranking.methods} />}
      </div>
      <p class="aside">
        {by
          ? "The words that changed most between two groups; a column of numbers is cut in the middle."
          : "The words with the most and the clearest groups of uses."}{" "}
        {typeof words === "number" && `The ${words} commonest content words are tried. `}
        {words === null && "All common content words are screened, and the likeliest studied. "}
        Click a word for its study. {ranking?.note}
      </p>
      {shown && !ranking && (
        <p role="status" class="aside">
          {stopped ? "Stopped. This ranking is unfinished." : "This ranking is provisional."}{" "}
          <button onClick={() => (stopped ? query.start() : cache.cancel())}>
            {stopped ? "Resume" : "Stop"}
          </button>
        </p>
      )}
      {shown ? (
        <ResultTable
          name="ranking"
          columns={shown.columns}
          headings={shown.headings}
          cells={Object.fromEntries(shown.linked.map((name) => [name, word]))}
        />
      ) : (
        <Pending query={query} doing="Working" onWord={null} />
      )}
    </main>
  );
}
