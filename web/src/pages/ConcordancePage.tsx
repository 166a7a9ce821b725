import { useQuery } from "../api/hooks";
import type { Corpus } from "../api/types";
import { counted } from "../format";
import { Text, useField } from "../parts/Form";
import { usePaged } from "../parts/Pager";
import { Notice, Pending } from "../parts/Status";
import { directionOf } from "../tokens/Line";

export function ConcordancePage({ corpus }: { corpus: Corpus }) {
  const [text, setText] = useField("query");
  const query = useQuery("concordance", text ? { query: text } : null);
  const { visible, pager } = usePaged(query?.data?.lines ?? [], query?.data);
  return (
    <main class="card whole">
      <div class="controls">
        <Text name="query" label="Find" />
        <h3 class="grow">{query?.data && counted(query.data.count, "line")}</h3>
        {pager}
      </div>
      {!query && <Notice>Type a word to read its lines.</Notice>}
      {query && !query.data && <Pending query={query} doing="Searching" onWord={setText} />}
      <ol class="scroll lines" aria-label="Concordance" lang={corpus.info.language}>
        {visible.map(({ id, left, target, right }) => (
          <li key={id}>
            <bdi class="aside">{id}</bdi>
            <span class="line kwic grow" dir={directionOf(target + right)}>
              <span class="before">
                <span>{left} </span>
              </span>
              <mark>{target}</mark>
              <span class="after">
                <span> {right}</span>
              </span>
            </span>
          </li>
        ))}
      </ol>
    </main>
  );
}
