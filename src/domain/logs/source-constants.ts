// The constants that a failure's source uses, such as the limit that it ran into.
import type { Document } from "../code/document.ts";
import { isDistinct } from "../code/meanings.ts";
import type { Definition } from "../code/outline.ts";
import { codeOf } from "../code/statements.ts";
import { lineAt } from "../code/symbols.ts";

const CONSTANT = /^_?[A-Z][A-Z\d_]{2,}$/;
const NAME = /\b[A-Za-z_]\w+/g;

/** The constants that some code names. */
export const constantsIn = (code: string) => (code.match(NAME) ?? []).filter((name) => CONSTANT.test(name));

/** Those, and then the values at the top of its file that it names in any other style, such as `tokenPattern`. */
export const valuesIn = (code: string, { outline }: Document) => {
  const set = new Set(outline.flatMap(({ kind, depth, name }) => (kind === "value" && depth === 0 ? name : [])));
  return [...constantsIn(code), ...(code.match(NAME) ?? []).filter((name) => set.has(name) && isDistinct(name))];
};

/** The constants that some code names, and those that would hold the defaults of its options: `MAX_SIZE` for `options.maxSize`. */
export const limitsIn = (code: string) =>
  (code.match(NAME) ?? []).flatMap((name) => {
    if (CONSTANT.test(name)) return name;
    const spelt = name.replace(/(?<=[a-z\d])(?=[A-Z])/g, "_").toUpperCase();
    return /[A-Z\d]_[A-Z]/.test(spelt) ? [spelt, `DEFAULT_${spelt}`] : [];
  });

/** A macro of C may be set once in each branch of an `#if`. */
const MAX_SETTINGS = 3;

/** Where a constant is set: in the file that uses it, or else in the only one of `others` that has it. */
export const constantNamed = (name: string, own: Document, others: ReadonlyArray<Document>) => {
  const setIn = (document: Document): ReadonlyArray<{ document: Document; definition: Definition }> =>
    document.outline
      .filter((definition) => definition.kind === "value" && definition.name === name)
      .map((definition) => ({ document, definition }));
  const here = setIn(own);
  if (here.length > 0) return here.length <= MAX_SETTINGS ? here : [];
  const elsewhere = others.flatMap(setIn);
  return elsewhere.length === 1 ? elsewhere : [];
};

const INDEXED = /(?<![\w.])([A-Za-z_]\w{2,60})(?:\[|\.get\()/g;

/** The lines of each table that some code indexes, if the same file sets it outside any function. */
export const tablesIndexedBy = (code: string, document: Document) =>
  [...new Set(Array.from(code.matchAll(INDEXED), ([, name]) => name))].flatMap((name) => {
    const opening = String.raw`^(?:\w[\w *]{0,80} \*?)?${name}\b[^=(\n]{0,120}= [^\n]{0,80}?[[{(]`;
    const table = new RegExp(String.raw`${opening}(?:[ \r]*\n(?:(?:[ \t\r#][^\n]*)?\n){0,500}[\]})]|.*)`, "m").exec(
      codeOf(document),
    );
    return table
      ? { name, start: lineAt(document, table.index), end: lineAt(document, table.index + table[0].length - 1) }
      : [];
  });
