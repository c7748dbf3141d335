import type { Query } from "../../reply/selection.ts";
import { focusWords } from "../../text/words.ts";
import type { Scan } from "../scan.ts";

interface Candidate {
  readonly sheet: string | undefined;
  readonly hidden?: boolean;
  readonly scan: Scan;
}

/** The sheet that a query is about comes first: by its name, then its columns and values, its matching rows, its size. */
export const byRelevance = <A extends Candidate>(tables: ReadonlyArray<A>, { task, terms }: Query) => {
  const asked = new Set(focusWords([task, ...terms].join(" ")));
  const signals = ({ sheet = "", hidden, scan: { mentions, ranked, profile } }: A) => {
    const name = focusWords(sheet);
    const isNamed = terms.includes(sheet) ? 100 : name.length > 0 && name.every((word) => asked.has(word)) ? 1.5 : 0;
    const columns = mentions.filter(({ inFull, values }) => inFull || values.length > 0).length;
    return [isNamed + columns, Math.sign(ranked[0]?.score ?? 0), hidden ? 0 : Math.sign(profile.rows), profile.rows];
  };
  return tables
    .map((table) => ({ table, own: signals(table) }))
    .sort((a, b) => b.own.map((signal, at) => signal - (a.own[at] ?? 0)).find((gap) => gap !== 0) ?? 0)
    .map(({ table }) => table);
};
