import { wholeCharacters } from "../text/lines.ts";
import { classify } from "./lines/classify.ts";
import { isClean, isFoldMarker, plainText } from "./lines/clean.ts";
import { hasCue, shapeOf } from "./lines/cues.ts";
import { kindsOf } from "./lines/kinds.ts";

/** The most of one line that is analysed or quoted. */
export const LINE_CHARS = 600;

const FAILURE_WORD = /\b(?:\w{0,40}(?:Error|Exception)|error|ERROR|FAIL(?:ED)?|fatal|panic)[: ]/;
const JUNIT_ELEMENT = /(?=<\/?testsuites?[ >]|<(?:testcase|failure|error)[ >])/;
const WORTH_KEEPING = kindsOf("test", "diagnostic", "crash", "error", "summaryFailed", "stepFailed", "echo");

const WORD_REST = /^[\w+/=.-]{0,60}(?![\w+/=.-])/;
const WORD_START = /[\w+/=.-]{0,120}$/;

/** The nearby end of a word. A cut inside one could leave part of a secret that no detector knows by its start. */
const wordEnd = (text: string, at: number) => {
  const rest = WORD_REST.exec(text.slice(at))?.[0];
  if (rest !== undefined) return wholeCharacters(text, at + rest.length);
  const start = WORD_START.exec(text.slice(Math.max(0, at - 120), at))?.[0] ?? "";
  return start.length === at ? at : at - start.length;
};

/** About `size` characters of a line: its start, or from a failure that lies beyond that. */
export const shorten = (text: string, size: number) => {
  if (text.length <= size) return text;
  const failure = hasCue(text) ? text.search(FAILURE_WORD) : -1;
  const from = failure > size * 0.7 ? failure : 0;
  const to = from + size < text.length ? wordEnd(text, from + size) : text.length;
  return `${from > 0 ? "…" : ""}${text.slice(from, to)}${to < text.length ? "…" : ""}`;
};

/** A counter is drawn a million times in one shape, which needs only one look. */
const failuresAmong = (drawings: ReadonlyArray<string>) => {
  const harmless = new Set<number>();
  return drawings.filter(hasCue).filter((drawing) => {
    const shape = shapeOf(drawing);
    if (!harmless.has(shape) && WORTH_KEEPING.has(classify(shorten(drawing, LINE_CHARS)))) return true;
    harmless.add(shape);
    return false;
  });
};

/** A carriage return draws a line anew. This is what stayed on the screen, and any failure that was drawn over. */
const visible = (text: string) => {
  const drawings = text.split("\r").filter((drawing) => drawing.trim() !== "" && !isFoldMarker(drawing));
  const last = drawings.pop() ?? "";
  return [...failuresAmong(drawings), last];
};

const isRedrawn = (text: string) => text.includes("\r") || isFoldMarker(text);

/** A line as a person should read it. */
export const cleanLine = (raw: string) => {
  if (isClean(raw)) return raw;
  const text = plainText(raw);
  return isRedrawn(text) ? visible(text).join(" … ") : text;
};

/** The texts to analyse in one line of the file: as a rule, one. */
export const textsOf = (raw: string): ReadonlyArray<string> => {
  const text = plainText(raw);
  const drawings = isRedrawn(text) ? visible(text) : [text];
  const parts = text.includes("><test") ? drawings.flatMap((drawing) => drawing.split(JUNIT_ELEMENT)) : drawings;
  return text.length <= LINE_CHARS ? parts : parts.map((part) => shorten(part, LINE_CHARS));
};
