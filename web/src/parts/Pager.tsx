import { useState } from "preact/hooks";
import { whole } from "../format";

const PAGE = 50;

/** One page of the rows, and the buttons to turn it. Other `contents` start at the first page. */
export function usePaged<T>(rows: T[], contents: unknown) {
  const [turned, setTurned] = useState({ page: 0, contents });
  const last = Math.max(0, Math.ceil(rows.length / PAGE) - 1);
  const page = turned.contents === contents ? Math.min(turned.page, last) : 0;
  const [from, to] = [page * PAGE, Math.min(rows.length, (page + 1) * PAGE)];
  const turn = (step: number) => () => setTurned({ page: page + step, contents });
  const pager = last > 0 && (
    <span class="pager">
      <button aria-label="Previous page" disabled={page === 0} onClick={turn(-1)}>
        ‹
      </button>
      {whole(from + 1)}–{whole(to)} of {whole(rows.length)}
      <button aria-label="Next page" disabled={page === last} onClick={turn(1)}>
        ›
      </button>
    </span>
  );
  return { visible: rows.slice(from, to), pager, page };
}
