import { Predicate } from "effect";
import type { Searched, SymbolCounts } from "../code/code-facts.ts";
import { queryLines, type TableFacts, tableLines } from "../tables/fact-text.ts";
import type { PdfFacts } from "../documents/pdf-document.ts";
import { type UnreadGroup, unreadLines } from "../documents/unread.ts";
import type { Verdict } from "./answer.ts";

/**
 * What code computed for a reply, beside its quotes. Where facts take too much room, the longest list in them loses its
 * tail, which is counted in `omitted` under the list's name and comes back through `expand`.
 */
export interface Facts extends TableFacts {
  /** The definitions of a source file, a line each. */
  readonly outline?: ReadonlyArray<string> | undefined;
  readonly outcome?: "passed" | "failed" | "unknown" | undefined;
  /** Failures by name, as they stand since the last `run` of a command. */
  readonly new?: ReadonlyArray<string> | undefined;
  readonly changed?: ReadonlyArray<string> | undefined;
  readonly fixed?: ReadonlyArray<string> | undefined;
  readonly not_run?: ReadonlyArray<string> | undefined;
  readonly unchanged?: ReadonlyArray<string> | undefined;
  readonly pdf?: PdfFacts | undefined;
  readonly pdf_by_file?: ReadonlyArray<{ readonly path?: string | undefined; readonly pdf: PdfFacts }> | undefined;
  readonly not_read?: ReadonlyArray<UnreadGroup> | undefined;
  readonly no_figure?: string | undefined;
  /** What a search of code looked through: a list if it had several places. */
  readonly searched?: Searched | ReadonlyArray<Searched> | undefined;
  readonly symbols?: ReadonlyArray<SymbolCounts> | undefined;
  /** A diff's size, and the two sides of a git range. */
  readonly diff?: { compared?: string | undefined; files: number; added: number; removed: number } | undefined;
  /** The subjects of the commits in a diff. */
  readonly commits?: ReadonlyArray<string> | undefined;
  /** A line for each file of a diff, with the definitions that changed. */
  readonly changes?: ReadonlyArray<string> | undefined;
  /** The files of a diff with hunks that were neither quoted nor read by the model. */
  readonly not_reviewed?: ReadonlyArray<string> | undefined;
  /** For each changed function of a diff that several others name, those others. */
  readonly used_by?: ReadonlyArray<string> | undefined;
  /** What a large review had no room for, a line for each kind of change. */
  readonly left_out?: ReadonlyArray<string> | undefined;
  /** What `triage_task` decided, and how many reviews it saved. */
  readonly delegation?: string | undefined;
  readonly feedback_recorded?: number | undefined;
  /** What the models of a consensus said. */
  readonly verdict?: Verdict | undefined;
  readonly opinions?: ReadonlyArray<Opinion> | undefined;
  readonly agreement?: "unanimous" | "mixed" | undefined;
  readonly verdict_counts?: Readonly<Record<string, number>> | undefined;
  readonly codex_decides?: true | undefined;
}

export interface Opinion {
  readonly request_id: string;
  readonly model: string;
  readonly status: string;
  readonly verdict: Verdict;
  readonly answer: string | undefined;
}

/** Lines of source text among the reply's own lines. The mark keeps them from being taken for ours. */
export const quoted = (text: string) => text.split("\n").map((line) => (line === "" ? ">" : `> ${line}`));

const inHeadline = () => [];

const indentedUnder = (title: string) => (lines: ReadonlyArray<string>) =>
  lines.length > 0 ? [title, ...lines.map((line) => `  ${line}`)] : [];

/** How a fact reads in the text reply, where the plain form below will not do. Its lists may have been shortened. */
const FACT_TEXT: { readonly [Name in keyof Facts]?: (value: NonNullable<Facts[Name]>) => ReadonlyArray<string> } = {
  outcome: inHeadline,
  no_figure: inHeadline,
  query: queryLines,
  table: tableLines,
  other_sheets: (tables: unknown) => (tables as TableFacts["other_sheets"])?.flatMap(tableLines) ?? [],
  pdf: inHeadline,
  pdf_by_file: inHeadline,
  not_read: unreadLines,
  codex_decides: inHeadline,
  searched: inHeadline,
  symbols: inHeadline,
  diff: inHeadline,
  not_reviewed: inHeadline,
  commits: indentedUnder("Commits:"),
  changes: indentedUnder("Changed:"),
  used_by: indentedUnder("Users of changed functions:"),
  left_out: indentedUnder("Left out:"),
};

const cell = (value: unknown) => (value === undefined ? "" : typeof value === "string" ? value : JSON.stringify(value));

const isScalar = (value: unknown) => typeof value !== "object" || value === null;

/** A value on one line, a list with a line for each item, and a list of records as a table. */
const plainForm = (name: string, value: unknown): ReadonlyArray<string> => {
  if (Predicate.isObject(value)) {
    const fields = Object.entries(value).filter(([, inner]) => inner !== undefined);
    const scalars = fields.filter(([, inner]) => isScalar(inner)).map(([key, inner]) => `${key} ${cell(inner)}`);
    const others = fields.flatMap(([key, inner]) => (isScalar(inner) ? [] : plainForm(`${name}.${key}`, inner)));
    return scalars.length > 0 ? [`${name}: ${scalars.join(", ")}`, ...others] : others;
  }
  if (!Array.isArray(value)) return [`${name}: ${cell(value)}`];
  if (value.length === 0) return [];
  if (value.every(Predicate.isNumber)) return [`${name}: ${value.join(", ")}`];
  if (!value.every(Predicate.isObject)) return [`${name}:`, ...value.map((item) => `> ${cell(item)}`)];
  const keys = [...new Set(value.flatMap(Object.keys))];
  return [`${name}: ${keys.join(" | ")}`, ...value.map((row) => `> ${keys.map((key) => cell(row[key])).join(" | ")}`)];
};

export const factLines = (facts: Facts) =>
  Object.entries(facts).flatMap(([name, value]) => {
    if (value === undefined || value === null || value === "") return [];
    const form = FACT_TEXT[name as keyof Facts] as ((value: unknown) => ReadonlyArray<string>) | undefined;
    return form?.(value) ?? plainForm(name, value);
  });
