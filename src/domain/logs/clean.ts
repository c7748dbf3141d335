// oxlint-disable no-control-regex -- terminal control codes are this file's subject.

const CONTROL = /[\x00-\x08\x0b-\x1f\x7f\ufeff]/;
/** Colours, cursor moves and window titles, also as the `^[` that GitHub's command line prints for them. */
const ESCAPES =
  /\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]*(?:\x07|\x1b\\)|[()][\dA-Z]|[\d=>A-Za-z])|\^\[\[[\d;]*m|[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\ufeff]/g;
const RED = /\x1b\[(?:\d+;)?(?:31|91|41)[;m]/;
const FOLD_MARKER = /^\s*(?:travis_(?:fold|time):|section_(?:start|end):\d)/;
/** The time that GitHub Actions, Azure Pipelines or Jenkins put before every line. */
const RUNNER_TIME =
  /^(?:(?:[^\t]{1,200}\t[^\t]{1,200}\t)?\d{4}-\d\d-\d\dT[\d:]{8}\.\d{7}Z|\[\d{4}-\d\d-\d\dT[\d:]{8}\.\d{3}Z\])(?: |$)/;
const ANY_TIME = /^\[?(?:\d{4}[-/]\d\d[-/]\d\d[T ])?\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z|[+-]\d\d:?\d\d| [AP]M -)?\]?(?: |$)/;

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

/** Each text that a terminal showed on one line: a carriage return starts another. The last one stayed. */
export const drawingsOf = (raw: string): ReadonlyArray<string> => {
  if (GO_EVENT.test(raw)) return [goOutput(raw)];
  if (!CONTROL.test(raw) && !raw.includes("^[[")) return [raw.replace(RUNNER_TIME, "")];
  const drawings = raw
    .replace(ESCAPES, "")
    .replace(RUNNER_TIME, "")
    .split("\r")
    .filter((drawing) => drawing.trim() !== "" && !FOLD_MARKER.test(drawing));
  return drawings.length === 0 ? [""] : drawings;
};

export const isRed = (raw: string) => RED.test(raw);

/** A program's own timestamps answer questions about a log, but in a digest of failures they only take room. */
export const withoutTime = (line: string) => line.replace(ANY_TIME, "");
