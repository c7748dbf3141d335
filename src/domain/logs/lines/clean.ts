// oxlint-disable no-control-regex -- terminal control codes are this file's subject.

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

const withoutRunner = (line: string) =>
  (line.includes("\t") ? line.replace(JOB_COLUMNS, "") : line).replace(RUNNER_TIME, "");

/** A line without its control codes and what a CI service put around it. Carriage returns stay. */
export const plainText = (raw: string) => {
  const text = withoutRunner(CONTROL.test(raw) || raw.includes("^[[") ? raw.replace(ESCAPES, "") : raw);
  return GO_EVENT.test(text) ? goOutput(text) : text;
};

/** Most lines have nothing that cleaning would change, and these two tests cost less than finding that out. */
export const isClean = (raw: string) =>
  !/[\x00-\x1f\x7f\ufeff^]/.test(raw) && !/^(?:[{[\d]| *(?:travis|section)_)/.test(raw);

export const isFoldMarker = (text: string) => FOLD_MARKER.test(text);

export const isRed = (raw: string) => RED.test(raw);

/** A program's own timestamps answer questions about a log, but in a digest of failures they only take room. */
export const withoutTime = (line: string) => line.replace(ANY_TIME, "");
