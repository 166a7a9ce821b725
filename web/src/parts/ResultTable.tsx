import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";
import type { Query } from "../api/cache";
import type { Column, Value } from "../api/types";
import { range, shown, shownSmall } from "../format";
import { DataTable, type Field } from "./DataTable";
import { Pending } from "./Status";

type Cells = Record<string, (value: string, row: number) => ComponentChildren>;

interface Props {
  name: string;
  columns: Column[];
  /** How to show some columns, such as words that are links. */
  cells?: Cells;
  children?: ComponentChildren;
}

/** A table as the library returns it. */
export function ResultTable({ name, columns, cells = {}, children }: Props) {
  const rows = useMemo(() => range(columns[0]?.values.length ?? 0), [columns]);
  const filled = columns.filter(({ values }) => !values.length || values.some((v) => v !== null));
  const fields = filled.map(({ name, numeric, values }): Field<number> => {
    const own = Object.hasOwn(cells, name) ? cells[name] : undefined;
    return {
      name,
      numeric,
      heading: name.replaceAll("_", " "),
      value: (row) => values[row],
      cell: (row) =>
        (values[row] === null || (numeric && name === "words")
          ? undefined
          : own?.(shown(values[row]), row)) ?? <bdi>{shownSmall(values[row])}</bdi>,
    };
  });
  return <DataTable {...{ name, rows, fields }}>{children}</DataTable>;
}

export function AskedTable({
  query,
  ...rest
}: Omit<Props, "columns"> & { query?: Query<Column[]> }) {
  if (!query?.data || query.failure) return <Pending query={query} doing="Working" onWord={null} />;
  return <ResultTable columns={query.data} {...rest} />;
}

export function columnsOf(rows: object[]): Column[] {
  return Object.keys(rows[0] ?? {}).map((name) => {
    const values = rows.map((row) => (row as Record<string, Value>)[name]);
    return { name, values, numeric: values.some((value) => typeof value === "number") };
  });
}
