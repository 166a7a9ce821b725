import { useState } from "preact/hooks";
import type { Failure } from "./api/backend";
import type { Arguments, Value } from "./api/types";
import { useApp } from "./state/app";

const TSV = "text/tab-separated-values";

export function download(name: string, content: BlobPart, type: string) {
  const blob = new Blob([content], { type });
  const link = document.createElement("a");
  link.href = URL.createObjectURL(blob);
  link.download = name.replace(/[^\p{L}\p{M}\p{N}.+-]+/gu, "-");
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** Written like Firth's other TSV files: a cell that a spreadsheet would run gets an apostrophe. */
export function downloadTable(name: string, header: string[], rows: (Value | undefined)[][]) {
  const cell = (value: Value | undefined) => {
    if (typeof value !== "string") return String(value ?? "");
    const text = value.replace(/^('*(?:[=\t\r]|[-+@][\s\S]))/, "'$1");
    return /["\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
  };
  const lines = [header, ...rows].map((row) => row.map(cell).join("\t") + "\n");
  download(`${name}.tsv`, lines.join(""), TSV);
}

type Export = "export_report" | "export_concordance" | "export_labels";

/** Downloads a table that the server writes. Returns also what went wrong, if anything. */
export function useSaving() {
  const { cache } = useApp();
  const [problem, setProblem] = useState("");
  async function save<Q extends Export>(name: string, question: Q, args: Arguments<Q>) {
    try {
      setProblem("");
      download(`${name}.tsv`, await cache.perform(question, args), TSV);
    } catch (error) {
      setProblem((error as Failure).message);
    }
  }
  return [save, problem] as const;
}
