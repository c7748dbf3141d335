// The class or module that an error says lacks a name, and the names that it has.
import { distance } from "fastest-levenshtein";
import type { Document } from "../code/document.ts";
import { lineCount, textOfLines } from "../code/outline.ts";

/** A class or a module that lacks `name`. A module has `paths`, where its file may be. */
interface Lack {
  readonly owner: string;
  readonly name: string;
  readonly paths: ReadonlyArray<string> | undefined;
}

/** In the words of Python, TypeScript, rustc, Go, gcc and clang. */
const LACKS = [
  /'(?<owner>[\w.]+)'(?: object)? has no attribute '(?<name>\w+)'/,
  /cannot import name '(?<name>\w+)' from '(?<owner>[\w.]+)'/,
  /Property '(?<name>\w+)' does not exist on type '(?:typeof )?(?<owner>\w+)/,
  /no (?:field|method named) `(?<name>\w+)` (?:on type|found for \w+) `&?(?:mut )?(?<owner>\w+)/,
  /\(type \*?(?:\w+\.)?(?<owner>\w+) has no field or method (?<name>\w+)/,
  /['‘](?:struct |class )?(?<owner>\w+)['’] has no member named ['‘](?<name>\w+)/,
  /no member named '(?<name>\w+)' in '(?:struct )?(?<owner>\w+)'/,
];
const IS_MODULE = /\bmodule '|cannot import name/;
/** A line that gives a name a value or a type. */
const FIELD = /^\s*(?:self\.|this\.)?(\w+)\??(?::| =)/;
const MAX_MEMBERS = 20;

export const lackIn = (message: string): Lack | undefined => {
  const { owner, name } = LACKS.map((pattern) => pattern.exec(message)).find(Boolean)?.groups ?? {};
  if (owner === undefined || name === undefined) return undefined;
  const stem = owner.replaceAll(".", "/");
  const paths = ["", "src/"].flatMap((root) => [`${root}${stem}.py`, `${root}${stem}/__init__.py`]);
  return { owner, name, paths: IS_MODULE.test(message) ? paths : undefined };
};

/** The owner, if just one of `documents` has it, and the lines that declare it and those of its names that are most like the lacking one. */
export const membersOf = (lack: Lack, documents: ReadonlyArray<Document>) => {
  const [found, rival] = documents.flatMap((document) =>
    (lack.paths
      ? [undefined]
      : document.outline.filter(({ kind, name }) => kind === "type" && name === lack.owner)
    ).map((owner) => ({ document, owner })),
  );
  if (!found || rival) return undefined;
  const { document, owner } = found;
  const members = new Map<string, number>();
  for (const { name, line, memberOf, depth } of document.outline)
    if (owner ? memberOf === owner : depth === 0) members.set(name, line);
  for (let line = (owner?.line ?? 0) + 1; line <= (owner?.end ?? lineCount(document)); line++) {
    const text = textOfLines(document, line);
    const name = FIELD.exec(text)?.[1];
    const isLocal = () =>
      document.outline.some((each) => each.kind === "function" && each.line < line && line <= each.end);
    if (name && !members.has(name) && (/^\s*(?:self|this)\./.test(text) ? owner : !isLocal())) members.set(name, line);
  }
  const nearest = [...members]
    .sort(([a], [b]) => distance(a, lack.name) - distance(b, lack.name))
    .slice(0, MAX_MEMBERS)
    .map(([, line]) => line);
  return { ...found, lines: [...new Set([...(owner ? [owner.line] : []), ...nearest])].sort((a, b) => a - b) };
};
