import type { ComponentChildren } from "preact";
import { useMemo, useState } from "preact/hooks";
import type { Value } from "../api/types";
import { downloadTable } from "../download";
import { shown } from "../format";
import { explanationOf } from "../glossary";
import { usePaged } from "./Pager";
import { useTip } from "./Term";

export interface Field<Row> {
  name: string;
  value: (row: Row) => Value | undefined;
  /** In place of the value, on screen only. */
  cell?: (row: Row) => ComponentChildren;
  /** In place of the name, on screen only. */
  heading?: string;
  /** A term of the glossary, or a sentence. */
  about?: string;
  numeric?: boolean;
  /** Only in the downloaded file. */
  hidden?: boolean;
}

interface Props<Row> {
  name: string;
  rows: Row[];
  fields: Field<Row>[];
  children?: ComponentChildren;
}

/** Sortable, searchable and downloadable. */
export function DataTable<Row>({ name, rows, fields, children }: Props<Row>) {
  const [search, setSearch] = useState("");
  const [order, setOrder] = useState<{ name: string; sign: number } | null>(null);
  const listed = useMemo(() => {
    const sought = search.trim().toLowerCase();
    const texts = fields.filter((field) => !field.numeric);
    const found = rows.filter(
      (row) => !sought || texts.some((f) => shown(f.value(row)).toLowerCase().includes(sought)),
    );
    const by = fields.find((field) => field.name === order?.name);
    return by ? found.sort((a, b) => compare(by.value(a), by.value(b), order!.sign)) : found;
  }, [rows, fields, search, order]);
  const { visible, pager, page } = usePaged(listed, JSON.stringify([rows.length, search, order]));
  const onScreen = fields.filter((field) => !field.hidden);

  const sortBy = ({ name, numeric }: Field<Row>) =>
    setOrder({ name, sign: order?.name === name ? -order.sign : numeric ? -1 : 1 });
  const save = () =>
    downloadTable(
      name,
      fields.map((field) => field.name),
      listed.map((row) => fields.map((field) => field.value(row))),
    );
  return (
    <div class="data-table">
      <div class="bar">
        {children}
        <input
          type="search"
          dir="auto"
          placeholder="Search"
          aria-label={`Search ${name}`}
          value={search}
          onInput={(event) => setSearch(event.currentTarget.value)}
        />
        <span class="grow" />
        {pager}
        <button title="Download this table" onClick={save}>
          TSV
        </button>
      </div>
      <div class="scroll" key={page}>
        <table aria-label={name}>
          <thead>
            <tr>
              {onScreen.map((field) => (
                <Heading
                  key={field.name}
                  field={field}
                  sign={order?.name === field.name ? order.sign : 0}
                  onClick={() => sortBy(field)}
                />
              ))}
            </tr>
          </thead>
          <tbody>
            {visible.map((row, k) => (
              <tr key={k}>
                {onScreen.map((field) => (
                  <td key={field.name} class={field.numeric ? "number" : undefined}>
                    {field.cell?.(row) ?? <bdi>{shown(field.value(row))}</bdi>}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
        {!listed.length && <p class="aside">No rows{search && " match"}.</p>}
      </div>
    </div>
  );
}

function Heading<Row>({
  field,
  sign,
  onClick,
}: {
  field: Field<Row>;
  sign: number;
  onClick: () => void;
}) {
  const about = explanationOf(field.about ?? field.name) ?? field.about;
  const handlers = useTip(about);
  const direction = sign ? (sign > 0 ? "ascending" : "descending") : undefined;
  return (
    <th class={field.numeric ? "number" : undefined} aria-sort={direction}>
      <button class={about ? "term" : undefined} onClick={onClick} {...(about ? handlers : {})}>
        {field.heading ?? field.name}
      </button>
    </th>
  );
}

/** Missing values come last either way. */
function compare(a: Value | undefined, b: Value | undefined, sign: number): number {
  if (a == null || b == null) return Number(a == null) - Number(b == null);
  if (typeof a === "number" && typeof b === "number") return sign * (a - b);
  return sign * shown(a).localeCompare(shown(b), undefined, { numeric: true });
}
