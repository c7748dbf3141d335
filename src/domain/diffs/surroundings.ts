// What a reviewer would look up beside the changes: the new lines of the changelog and the README, and who uses a changed function.
import { documentOf } from "../code/document.ts";
import { enclosing } from "../code/outline.ts";
import { withoutProse } from "../code/statements.ts";
import { lineAt, offsetsOf } from "../code/symbols.ts";
import { clip, leading } from "../reply/cut.ts";
import { excerpt, jsonBytes, type Passage } from "../reply/passage.ts";
import { detached } from "../text/lines.ts";
import { IMPORT } from "./hazards.ts";
import { atWordEdges } from "./quotes.ts";
import type { Hunk } from "./survey.ts";

export const CHANGELOG =
  /(?:^|\/)(?:change(?:s|log)|(?:version)?history|news|release[-_]?notes)(?:\.(?:md|rst|txt|adoc))?$/i;
export const README = /^readme(?:\.(?:md|rst|txt|adoc))?$/i;
const KEPT_LINES = 200;
const LINE_BYTES = 500;
/** With fewer, a function is a part of its callers and not a shared helper. */
const MIN_USERS = 3;

/** Keeps the lines that a diff adds to the first of its docs with such a `name`. */
export const newLinesKeeper = (name: RegExp) => {
  const kept: Array<{ number: number; text: string }> = [];
  let [path, count]: [string | undefined, number] = [undefined, 0];
  return {
    take(hunk: Hunk) {
      if (hunk.kind !== "docs" || !hunk.numbered || !name.test(hunk.path ?? "")) return;
      if ((path ??= hunk.path) !== hunk.path) return;
      for (const { kind, at, text, code } of hunk.lines) {
        if (kind === "added" && code.trim() !== "" && count++ < KEPT_LINES)
          kept.push({ number: at, text: detached(atWordEdges(clip(text, LINE_BYTES))) });
      }
    },
    path: () => path,
    /** The first of them, which as a rule are the newest. */
    passage(bytes: number): Passage | undefined {
      const shown = leading(kept, bytes, ({ text }) => text.length + 4);
      if (shown.length === 0) return undefined;
      const note = shown.length < count ? `the first ${shown.length} of its ${count} new lines` : "its new lines";
      const { start, end } = excerpt(shown);
      const [text, lines] = [shown.map((line) => line.text).join("\n"), shown.map(({ number }) => number)];
      return { path, start, end, note, text, lines, score: 1, needed: true };
    },
  };
};

/** The definitions that name a function, by file. */
export interface Users {
  readonly name: string;
  readonly files: ReadonlyArray<{ readonly path: string; readonly symbols: ReadonlyArray<string> }>;
}

/** A name that several definitions have is left out, since its uses could be of any. */
export const usersIn = (
  names: ReadonlyArray<string>,
  texts: ReadonlyArray<{ readonly path: string; readonly text: string }>,
): ReadonlyArray<Users> => {
  const documents = texts.map(({ path, text }) => ({
    path,
    document: documentOf(path, text),
    code: withoutProse({ path, text }),
  }));
  const isUnique = (name: string) =>
    documents.flatMap(({ document }) => document.outline.filter((each) => each.name === name)).length <= 1;
  return names.filter(isUnique).map((name) => ({
    name,
    files: documents.flatMap(({ path, document, code }) => {
      const symbols = offsetsOf(code, name).flatMap((offset) => {
        const line = lineAt(document, offset);
        const user = enclosing(document.outline, line);
        const isImport = IMPORT.test(code.slice(document.lineOffsets[line - 1], document.lineOffsets[line]));
        return user && user.name !== name && !isImport ? [user.symbol] : [];
      });
      return symbols.length > 0 ? [{ path, symbols: [...new Set(symbols)] }] : [];
    }),
  }));
};

const countOf = ({ files }: Users) => files.reduce((sum, { symbols }) => sum + symbols.length, 0);

/** A line for each function with several users, the most used first. One with too many has only their files. */
export const userLines = (users: ReadonlyArray<Users>, bytes: number) => {
  const lines: Array<string> = [];
  for (const each of users.filter((used) => countOf(used) >= MIN_USERS).sort((a, b) => countOf(b) - countOf(a))) {
    const forms = [
      each.files.map(({ path, symbols }) => `${path} (${symbols.join(", ")})`),
      each.files.map(({ path, symbols }) => `${path} (${symbols.length})`),
    ].map((files) => `${each.name}: ${files.join(", ")}`);
    const line = forms.find((form) => jsonBytes([...lines, form]) <= bytes);
    if (line) lines.push(line);
  }
  return lines;
};
