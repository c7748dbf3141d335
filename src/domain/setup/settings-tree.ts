import { Predicate } from "effect";
import type { Table } from "../config/environment.ts";

export type Path = ReadonlyArray<string | number>;

/** Looks into another program's settings, which may have any shape. */
export const valueAt = (root: unknown, path: Path) =>
  path.reduce((value, key) => (Predicate.hasProperty(value, key) ? value[key] : undefined), root);

export const tableAt = (root: unknown, path: Path): Table => {
  const value = valueAt(root, path);
  return Predicate.isObject(value) ? value : {};
};

export const listAt = (root: unknown, path: Path): ReadonlyArray<unknown> => {
  const value = valueAt(root, path);
  return Array.isArray(value) ? value : [];
};

export const stringsAt = (root: unknown, path: Path) => listAt(root, path).filter(Predicate.isString);

export const startsWith = (path: Path, prefix: Path) => prefix.every((key, at) => key === path[at]);

/** An edit asks many questions of one text, and each would parse it again. */
export const rememberingLast = <A>(parse: (text: string) => A) => {
  let last: { readonly text: string; readonly parsed: A } | undefined;
  return (text: string) => {
    if (last?.text !== text) {
      // Two large trees need not be in memory at once.
      last = undefined;
      last = { text, parsed: parse(text) };
    }
    return last.parsed;
  };
};
