import { isMinified } from "./file-roles.ts";
import { lineCount } from "./outline.ts";
import { Field } from "./postings.ts";
import { sketch } from "./sketch.ts";
import { scanText } from "./terms.ts";

/** Files that take their folder's name, as `router/index.ts` does. */
const NAMELESS = /^(?:index|__init__|mod|init|\+page|page|route)$/;

/** A file's name without its extension, and the folders above that. */
export const namesOf = (path: string) => {
  const folders = path.split("/");
  const file = (folders.pop() ?? "").replace(/(?<=.)\.[^.]*$/, "");
  const name = (NAMELESS.test(file) && folders.pop()) || file;
  return { name, folders };
};

/** Hands the terms of each field of a file to `add`. Returns how many its text has, or nothing if it is minified. */
export const indexFile = (path: string, text: string, add: (field: Field, terms: Int32Array) => void) => {
  const { terms, lineOffsets } = scanText(text);
  const lines = { text, lineOffsets };
  if (isMinified(path, text.length, lineCount(lines))) return undefined;
  add(Field.body, terms);
  const defined = sketch(path, lines).map(({ name }) => name);
  const { name, folders } = namesOf(path);
  add(Field.defined, scanText(defined.join(" ")).terms);
  add(Field.name, scanText(name).terms);
  add(Field.folder, scanText(folders.join(" ")).terms);
  return terms.length;
};
