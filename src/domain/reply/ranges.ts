import { Result } from "effect";
import { pastLimit } from "../input/limits.ts";
import type { Range } from "./passage.ts";

const MAX_RANGES = 100;

/** `src/a.ts:10-30`, `src/a.ts:10`, `10-30` or `report.pdf p.7`, as replies write them. */
const LINES = /^(?:(?<file>.+):)?(?<start>\d{1,15})(?:-(?<end>\d+))?$/;
const PAGE = /^(?:(?<file>.+) )?p\.(?<page>[1-9]\d{0,14})$/;
/** A colon other than that of a Windows drive shows that lines were meant. */
const WHOLE_FILE = /^(?:[a-z]:[\\/])?[^:]+$/i;

const parseRange = (text: string, path: string | undefined): Result.Result<Range, string> => {
  const wrong = (why: string) => Result.fail(`The range "${text.slice(0, 200)}" ${why}.`);
  const { file = path, start, end = start, page } = (LINES.exec(text) ?? PAGE.exec(text))?.groups ?? {};
  if (page) return Result.succeed({ path: file, page: Number(page) });
  if (!start)
    return WHOLE_FILE.test(text) ? Result.succeed({ path: text }) : wrong("is not of the form src/a.ts:10-30");
  if (Number(start) < 1) return wrong("starts before line 1");
  if (Number(end) < Number(start)) return wrong("ends before it starts");
  return Result.succeed({ path: file, start: Number(start), end: Number(end) });
};

/** The `ranges` of `expand`. One that names no file is of `path`. */
export const parseRanges = (texts: ReadonlyArray<string>, path: string | undefined) => {
  const excess = pastLimit("ranges", texts.length, "entries", MAX_RANGES);
  return excess ? Result.fail(excess) : Result.all(texts.map((text) => parseRange(text.trim(), path)));
};
