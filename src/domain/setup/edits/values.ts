import { Predicate } from "effect";
import type { Table } from "../../config/environment.ts";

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
