import { useCallback, useEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Cloud, Sample } from "../api/types";
import { downloadTable } from "../download";
import { counted, range, shown } from "../format";
import { usePaged } from "../parts/Pager";
import { Term } from "../parts/Term";
import { Swatch } from "../plot/Legend";
import { selecting, useApp } from "../state/app";
import { LineButton } from "./Line";
import { useSearch } from "./search";
import * as tokens from "./tokens";

const ORDERS = ["corpus order", "cluster", "left context", "right context"];
const LINE_HEIGHT = 18;
const REST_MS = 80;

interface Props {
  sample: Sample;
  cloud: Cloud;
  /** With searches and filters. */
  full?: boolean;
}

/** The lines of the selected tokens, or of all. */
export function Concordance({ sample, cloud, full }: Props) {
  const { view, update, theme } = useApp();
  const [columnName, setColumnName] = useState(() => tokens.tellingColumn(sample)?.name);
  const column = sample.columns.find(({ name }) => name === columnName);
  const [filters, setFilters] = useState({
    text: "",
    word: "",
    cluster: "",
    value: "",
    order: ORDERS[0],
  });
  const field = (name: keyof typeof filters) => ({
    value: filters[name],
    onInput: ({ currentTarget }: { currentTarget: { value: string } }) =>
      setFilters({ ...filters, [name]: currentTarget.value }),
  });

  const lines = useCallback(
    () => sample.ids.map((_, row) => tokens.plainLine(sample, row)),
    [sample],
  );
  const inText = useSearch(filters.text, lines);
  const inWords = useSearch(filters.word, useCallback(() => cloud.words, [cloud])); // prettier-ignore
  const base = useMemo(
    () => (view.selection.length ? view.selection : range(sample.ids.length)),
    [view.selection, sample],
  );
  const rows = useMemo(() => {
    const words = inWords.matches && cloud.words.filter((_, k) => inWords.matches![k]);
    const having = words && new Set(tokens.tokensWith(cloud, words));
    const value = filters.value.trim().toLowerCase();
    const kept = base.filter(
      (row) =>
        (inText.matches?.[row] ?? true) &&
        (having?.has(row) ?? true) &&
        (!filters.cluster || String(cloud.cluster[row]) === filters.cluster) &&
        (!value || shown(column?.values[row]).toLowerCase().includes(value)),
    );
    return sorted(kept, filters.order, sample, cloud);
  }, [base, inText.matches, inWords.matches, filters, column, sample, cloud]);
  const { visible, pager, page } = usePaged(rows, rows);
  // Laying out lines is most of the work of a selection, so those below the fold come later.
  const list = useRef<HTMLOListElement>(null);
  const [painted, setPainted] = useState(rows);
  useEffect(() => {
    const timer = setTimeout(() => setPainted(rows), REST_MS);
    return () => clearTimeout(timer);
  }, [rows]);
  const inSight = () => Math.ceil((list.current?.clientHeight ?? innerHeight) / LINE_HEIGHT);
  const listed = painted === rows ? visible : visible.slice(0, inSight());

  const save = () => {
    const ofCloud = tokens.cloudVariables(cloud);
    const others = [...ofCloud, ...sample.columns.filter(({ name }) => name !== "target")];
    const side = (text: string) => tokens.plainSide(text).trim();
    downloadTable(
      `${sample.name} lines`,
      ["id", "left", "target", "right", ...others.map(({ name }) => name)],
      rows.map((row) => [
        ...[sample.ids[row], side(sample.left[row]), sample.target[row], side(sample.right[row])],
        ...others.map(({ values }) => values[row]),
      ]),
    );
  };
  return (
    <div class="data-table">
      {full && (
        <div class="filters">
          <input
            type="search"
            dir="auto"
            aria-label="Search the text"
            placeholder="Text (regular expression)"
            {...field("text")}
          />
          <input
            type="search"
            dir="auto"
            aria-label="Search the context words"
            placeholder="Context word (regular expression)"
            {...field("word")}
          />
          <select aria-label="Filter by cluster" {...field("cluster")}>
            <option value="">any cluster</option>
            {cloud.clusters.map((cluster) => (
              <option key={cluster.cluster} value={cluster.cluster}>
                {tokens.clusterTitle(cluster)}
              </option>
            ))}
            {tokens.membersOf(cloud).has(null) && <option value="null">lost</option>}
          </select>
          <div class="bar">
            <select
              aria-label="Column"
              value={columnName}
              onInput={(e) => setColumnName(e.currentTarget.value)}
            >
              {sample.columns.map(({ name }) => (
                <option key={name} value={name}>
                  {name}
                </option>
              ))}
            </select>
            <input
              type="search"
              dir="auto"
              aria-label="Filter by the column"
              placeholder="contains"
              {...field("value")}
            />
          </div>
          {(inText.problem ?? inWords.problem) && (
            <p role="alert">{inText.problem ?? inWords.problem}</p>
          )}
        </div>
      )}
      <div class="bar">
        <h3>{counted(rows.length, view.selection.length ? "selected line" : "line")}</h3>
        {rows.length < base.length && rows.length > 0 && (
          <button onClick={() => update(selecting(rows))}>Select these</button>
        )}
        <span class="grow" />
        <label class="aside">
          <input
            type="checkbox"
            checked={!view.rawLines}
            onChange={() => update({ rawLines: !view.rawLines })}
          />
          mark <Term of="context word">context words</Term>
        </label>
        {full && (
          <select aria-label="Order" {...field("order")}>
            {ORDERS.map((order) => (
              <option key={order}>{order}</option>
            ))}
          </select>
        )}
        {pager}
        <button title="Download these lines" onClick={save}>
          TSV
        </button>
      </div>
      <ol
        class="scroll lines"
        aria-label="Concordance"
        key={page}
        ref={list}
        aria-busy={listed.length < visible.length}
      >
        {listed.map((row) => (
          <li key={row}>
            <span class="cluster-number">
              <Swatch colour={tokens.clusterColour(cloud.cluster[row], theme)} />
              {cloud.cluster[row] === null
                ? "lost"
                : cloud.cluster[row] || (cloud.nearest[row] ? `(${cloud.nearest[row]})` : "")}
            </span>
            <LineButton {...{ sample, cloud, row }} />
            {column && (
              <bdi class="aside column" title={shown(column.values[row])}>
                {shown(column.values[row])}
              </bdi>
            )}
          </li>
        ))}
        {!rows.length && <p class="aside">No line matches.</p>}
      </ol>
    </div>
  );
}

function sorted(rows: number[], order: string, sample: Sample, cloud: Cloud): number[] {
  if (order === "cluster") {
    const place = (row: number) => cloud.cluster[row] || (cloud.cluster[row] === 0 ? 1e6 : 2e6);
    return rows.sort((a, b) => place(a) - place(b) || cloud.eps[a]! - cloud.eps[b]!);
  }
  if (order === ORDERS[0]) return rows;
  const outward = (row: number) =>
    order === "left context"
      ? sample.left[row].split(tokens.SEPARATOR).reverse().join(" ")
      : tokens.plainSide(sample.right[row]);
  const keys = new Map(rows.map((row) => [row, outward(row).trim()]));
  const { compare } = new Intl.Collator(sample.language);
  return rows.sort((a, b) => compare(keys.get(a)!, keys.get(b)!));
}
