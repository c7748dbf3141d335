import { Effect } from "effect";
import { shorten } from "../../domain/logs/line-cleaning.ts";
import type { Reference } from "../../domain/logs/source-references.ts";
import { entryBytes, type Passage } from "../../domain/reply/passage.ts";
import { formatOf } from "../../domain/text/formats.ts";
import { Fs } from "../../services/fs.ts";
import { readText } from "../readers/sources.ts";

const LINES_BEFORE = 2;
const LINES_AFTER = 1;
const LINE_CHARS = 160;
/** A larger file is generated, and its lines would not help. */
const MAX_FILE_BYTES = 2 ** 20;

const linesAt = Effect.fnUntraced(function* ({ paths, line }: Reference) {
  const fs = yield* Fs;
  const source = yield* Effect.firstSuccessOf(paths.map((path) => fs.open(path)));
  if (source.size > MAX_FILE_BYTES || formatOf(source.path) === "log") return undefined;
  const lines = (yield* readText(source)).trimEnd().split(/\r?\n/);
  if (line < 1 || line > lines.length) return undefined;
  const start = Math.max(1, line - LINES_BEFORE);
  const shown = lines.slice(start - 1, line + LINES_AFTER).map((text) => shorten(text, LINE_CHARS));
  const focus = shown.slice(0, line - start).reduce((sum, text) => sum + text.length + 1, 0);
  return { path: source.path, start, end: start + shown.length - 1, text: shown.join("\n"), score: 1, focus };
});

/** The lines of the user's files that failures name, as many as fit in `budget`. Those out of reach are left out. */
export const sourceLines = Effect.fnUntraced(function* (references: ReadonlyArray<Reference>, budget: number) {
  const passages: Array<Passage> = [];
  let left = budget;
  for (const reference of references.filter(({ paths }) => paths.length > 0)) {
    const passage = yield* Effect.orElseSucceed(linesAt(reference), () => undefined);
    const shown = ({ path, start = 0, end = 0 }: Passage) =>
      path === passage?.path && start <= reference.line && reference.line <= end;
    if (!passage || passages.some(shown) || entryBytes(passage) > left) continue;
    passages.push(passage);
    left -= entryBytes(passage);
  }
  return passages;
});
