import type { Query } from "../../reply/selection.ts";
import { focusWords } from "../../text/question.ts";
import type { Scan } from "../scan.ts";

interface Candidate {
  readonly sheet: string | undefined;
  readonly hidden?: boolean;
  readonly scan: Scan;
}

/** How well a sheet fits what a query says: by its name, columns and values, then by a part of its name. */
const fitTo = ({ task, terms }: Query) => {
  const asked = new Set(focusWords([task, ...terms].join(" ")));
  return ({ sheet = "", scan: { mentions } }: Candidate) => {
    const name = focusWords(sheet);
    const said = name.filter((word) => asked.has(word)).length;
    const isNamed = terms.includes(sheet) ? 100 : said > 0 && said === name.length ? 1.5 : 0;
    return [isNamed + mentions.filter(({ inFull, values }) => inFull || values.length > 0).length, said];
  };
};

/** The sheet that a query is about comes first: by its fit, its matching rows, its size. */
export const byRelevance = <A extends Candidate>(tables: ReadonlyArray<A>, query: Query) => {
  const fitOf = fitTo(query);
  const signals = (table: A) => {
    const { ranked, profile } = table.scan;
    return [
      ...fitOf(table),
      Math.sign(ranked[0]?.score ?? 0),
      table.hidden ? 0 : Math.sign(profile.rows),
      profile.rows,
    ];
  };
  return tables
    .map((table) => ({ table, own: signals(table) }))
    .sort((a, b) => b.own.map((signal, at) => signal - (a.own[at] ?? 0)).find((gap) => gap !== 0) ?? 0)
    .map(({ table }) => table);
};

/** The other sheets with the same columns that fit a query as well, such as one for each year. */
export const twinsOf = (first: Candidate, others: ReadonlyArray<Candidate>, query: Query) => {
  const fitOf = fitTo(query);
  const likeness = (table: Candidate) =>
    [...fitOf(table), ...table.scan.profile.columns.map(({ name }) => name)].join();
  const own = likeness(first);
  return others.filter((other) => !other.hidden && other.scan.profile.rows > 0 && likeness(other) === own);
};
