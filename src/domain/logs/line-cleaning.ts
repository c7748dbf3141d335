// oxlint-disable no-control-regex -- terminal control codes are this file's subject.
import { wholeCharacters } from "../text/lines.ts";
import { classify, kindsOf } from "./line-grammar.ts";
import { hasCue, shapeOf } from "./line-hashes.ts";

const CONTROL = /[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\ufeff]/;
/** Colours, cursor moves and window titles, also as the `^[` that GitHub's command line prints for them. */
const ESCAPES =
  /\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]*(?:\x07|\x1b\\)|[()][\dA-Z]|[\d=>A-Za-z])|\^\[\[[\d;]*m|[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\ufeff]/g;
const RED = /\x1b\[(?:\d+;)?(?:31|91|41)[;m]/;
const FOLD_MARKER = /^\s*(?:travis_(?:fold|time):|section_(?:start|end):\d)/;
/** The time that GitHub Actions, Azure Pipelines or Jenkins put before every line. */
const RUNNER_TIME = /^(?:\d{4}-\d\d-\d\dT[\d:]{8}\.\d{7}Z|\[\d{4}-\d\d-\d\dT[\d:]{8}\.\d{3}Z\])(?: |$)/;
/** The job and step that `gh run view --log` puts before that time. */
const JOB_COLUMNS = /^[^\t]{1,200}\t[^\t]{1,200}\t(?=\d{4}-\d\d-\d\dT[\d:]{8}\.\d{7}Z)/;

const GO_EVENT = /^\{"(?:Time|ImportPath)":"[^"]*","Action":"/;

/** `go test -json` wraps each line of its output in an event. Its other events say nothing more. */
const goOutput = (event: string) =>
  (/"Output":"((?:[^"\\]|\\.){0,2000})/.exec(event)?.[1] ?? "").replace(/\\(u[\da-f]{4}|.)/g, (_, code: string) =>
    code.length > 1
      ? String.fromCharCode(Number.parseInt(code.slice(1), 16))
      : code === "t"
        ? "\t"
        : code === "n"
          ? ""
          : code,
  );

const withoutRunner = (line: string) =>
  (line.includes("\t") ? line.replace(JOB_COLUMNS, "") : line).replace(RUNNER_TIME, "");

export const uncoloured = (raw: string) => (CONTROL.test(raw) || raw.includes("^[[") ? raw.replace(ESCAPES, "") : raw);

/** A line without its control codes and what a CI service put around it. Carriage returns stay. */
export const plainText = (raw: string) => {
  const text = withoutRunner(uncoloured(raw));
  return GO_EVENT.test(text) ? goOutput(text) : text;
};

/** Most lines have nothing that cleaning would change, and these two tests cost less than finding that out. */
export const isClean = (raw: string) =>
  !/[\x00-\x1f\x7f\ufeff^]/.test(raw) && !/^(?:[{[\d]| *(?:travis|section)_)/.test(raw);

export const isFoldMarker = (text: string) => FOLD_MARKER.test(text);

export const isRed = (raw: string) => RED.test(raw);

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
