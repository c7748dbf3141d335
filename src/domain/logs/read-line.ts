import { wholeCharacters } from "../text/lines.ts";
import { classify } from "./classify.ts";
import { drawingsOf } from "./clean.ts";
import { cueAt } from "./cues.ts";
import { kindsOf } from "./kinds.ts";

/** The most of one line that is analysed or quoted. */
export const LINE_CHARS = 600;

const FAILURE_WORD = /\b(?:\w{0,40}(?:Error|Exception)|error|ERROR|FAIL(?:ED)?|fatal|panic)[: ]/;
const JUNIT_ELEMENT = /(?=<\/?testsuites?[ >]|<(?:testcase|failure|error)[ >])/;
const WORTH_KEEPING = kindsOf("test", "diagnostic", "crash", "error", "summaryFailed", "stepFailed");

/** A cut inside a word could leave part of a secret that no detector knows by its start. */
const wordEnd = (text: string, at: number) => {
  const word = /[\w+/=.-]{0,120}$/.exec(text.slice(Math.max(0, at - 120), at))?.[0] ?? "";
  return wholeCharacters(text, word.length === at ? at : at - word.length);
};

/** About `size` characters of a line: its start, or from a failure that lies beyond that. */
export const shorten = (text: string, size: number) => {
  if (text.length <= size) return text;
  const failure = cueAt(text) === -1 ? -1 : text.search(FAILURE_WORD);
  const from = failure > size * 0.7 ? failure : 0;
  const to = from + size < text.length ? wordEnd(text, from + size) : text.length;
  return `${from > 0 ? "…" : ""}${text.slice(from, to)}${to < text.length ? "…" : ""}`;
};

const isFailure = (drawing: string) =>
  cueAt(drawing) !== -1 && WORTH_KEEPING.has(classify(shorten(drawing, LINE_CHARS)));

/** What stayed on the screen, and any failure that a progress bar then drew over. */
const visible = (raw: string) => {
  const drawings = drawingsOf(raw);
  if (drawings.length === 1) return drawings;
  return drawings.filter((drawing, at) => at === drawings.length - 1 || isFailure(drawing));
};

/** A line as a person should read it. */
export const cleanLine = (raw: string) => visible(raw).join(" … ");

/** The texts to analyse in one line of the file: as a rule, one. */
export const textsOf = (raw: string) => {
  const drawings = visible(raw);
  const parts = raw.includes("><test") ? drawings.flatMap((drawing) => drawing.split(JUNIT_ELEMENT)) : drawings;
  return parts.map((part) => shorten(part, LINE_CHARS));
};
