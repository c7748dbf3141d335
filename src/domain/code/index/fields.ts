import { isMinified, isSourcePath } from "../file-roles.ts";
import { lineCount } from "../outline/outline.ts";
import { Field } from "./postings.ts";
import { sketch } from "../outline/sketch.ts";
import { scanText, termsOf, trigramsOf } from "./terms.ts";

/** Files that take their folder's name, as `router/index.ts` does. */
const NAMELESS = /^(?:index|__init__|mod|init|\+page|page|route)$/;

/** A file's name without its extension, and the folders above that. */
export const namesOf = (path: string) => {
  const folders = path.split("/");
  const file = (folders.pop() ?? "").replace(/(?<=.)\.[^.]*$/, "");
  const name = (NAMELESS.test(file) && folders.pop()) || file;
  return { name, folders };
};

/** A file with more is a generated table. Its later names are still found as words of its text. */
const MAX_DEFINITIONS = 1500;
const ONE_WORD = /^_*(?:[A-Za-z][a-z]*|[A-Z]+)$/;

/** A name of one word has no joined form to tell `Router` from `RouterGroup`, so it is indexed with a mark as well. */
const marked = (name: string) => `0${name}`;

/** The term that a file has in its `defined` field if it defines this very name. */
export const definitionTerms = (name: string) => termsOf(ONE_WORD.test(name) ? marked(name) : name).slice(-1);

const STRING = /"[^"\n]{0,300}"|'[^'\n]{0,300}'|`[^`\n]{0,300}`/g;

/** A file also defines its messages. Their words are often common ones, so they are indexed in threes. */
const messagesIn = (text: string) =>
  (text.match(STRING) ?? []).filter((each) => each.length > 12 && each.includes(" ")).join("");

/** Hands the terms of each field of a file to `add`. Returns how many its text has, or nothing if it is minified. */
export const indexFile = (path: string, text: string, add: (field: Field, terms: Int32Array) => void) => {
  const { terms, lineOffsets } = scanText(text);
  const lines = { text, lineOffsets };
  if (isMinified(path, text.length, lineCount(lines))) return undefined;
  add(Field.body, terms);
  const defined = sketch(path, lines, MAX_DEFINITIONS).map(({ name }) => name);
  const { name, folders } = namesOf(path);
  add(
    Field.defined,
    scanText(defined.map((each) => (ONE_WORD.test(each) ? `${each} ${marked(each)}` : each)).join(" ")).terms,
  );
  if (isSourcePath(path)) add(Field.defined, trigramsOf(scanText(messagesIn(text)).terms));
  add(Field.name, scanText(name).terms);
  add(Field.folder, scanText(folders.join(" ")).terms);
  return terms.length;
};
