// The two ways to write a reply. In the text form, a line of the source always starts with its number or with `>`,
// and none of our own lines does, so no source can forge the frame.
import { Struct } from "effect";
import { factLines, quoted } from "./facts.ts";
import { describeLocation, type Evidence, evidenceOf, GAP, numbersOf } from "./passage.ts";
import type { Reply, ReplyFormat } from "./reply.ts";

/** JSON that any provider accepts: half a surrogate pair, even escaped, makes some refuse the whole conversation. */
export const jsonText = (body: object) => {
  const text = JSON.stringify(body);
  if (!text.includes("\\ud")) return text;
  return JSON.stringify(body, (_, value: unknown) => (typeof value === "string" ? value.toWellFormed() : value));
};

// oxlint-disable-next-line no-control-regex
const CONTROLS = /[\u0000-\u0008\u000a-\u001f\u007f-\u009f\u2028\u2029]/g;

/** Nothing inside a line may start another, or move a terminal's cursor. */
const joined = (lines: ReadonlyArray<string>) =>
  lines
    .map((line) => line.replace(CONTROLS, (mark) => (mark === "\n" ? " " : "\uFFFD")))
    .join("\n")
    .toWellFormed();

const gapLine = (from: number | undefined, to: number | undefined, why = "") => {
  const isKnown = from !== undefined && to !== undefined && from <= to;
  const range = isKnown ? (from === to ? `${from}` : `${from}-${to}`) : "…";
  return `[${range}${why && `: ${why}`}]`;
};

const isNumber = (number: number | null | undefined): number is number => !!number;

const quoteLines = (entry: Evidence) => {
  const numbers = numbersOf(entry);
  const hasNumbers = numbers.some(isNumber);
  let next = hasNumbers ? entry.start : undefined;
  return (entry.text ?? "").split("\n").flatMap((line, at) => {
    const number = numbers[at];
    if (number === GAP) {
      const below = numbers.find((later, place) => place > at && isNumber(later));
      const gap = gapLine(next, below ? below - 1 : entry.end, line.slice(2));
      // Lines without numbers may lie between two gaps, and the first has named the whole range.
      next = undefined;
      return [gap];
    }
    if (!isNumber(number)) return quoted(line);
    next = number + 1;
    return [line === "" ? `${number}` : `${number} ${line}`];
  });
};

const aboutOf = ({ symbol, note, count }: Evidence) =>
  [symbol, note, count && `${count} times`].filter(Boolean).join("; ");

/** One entry. After another of the same file, a gap stands for the heading unless there is more to say. */
const entryLines = (entry: Evidence, above: Evidence | undefined) => {
  const { path, start, page, text } = entry;
  const about = aboutOf(entry);
  const isNumbered = text !== undefined && numbersOf(entry).some(isNumber);
  const isSameFile = above?.text !== undefined && above.path === path && above.page === page;
  const body = text === undefined ? [] : quoteLines(entry);
  const isSameThing = about === "" || (above !== undefined && entry.count === undefined && about === aboutOf(above));
  if (isNumbered && isSameFile && isSameThing && above.end !== undefined && start !== undefined && start > above.end)
    return start === above.end + 1 ? body : [gapLine(above.end + 1, start - 1), ...body];
  const place = isNumbered ? (isSameFile && about ? "" : describeLocation({ path, page })) : describeLocation(entry);
  const heading = [place, about && `(${about})`].filter(Boolean).join(" ");
  return heading || above ? [`== ${heading}`.trimEnd(), ...body] : body;
};

const PLAIN_GAP = /^\[(\d+)(?:-(\d+))?\]$/;

/** One quote may end with a gap and the next begin with one. */
const withGapsJoined = (lines: ReadonlyArray<string>) => {
  const joint: Array<string> = [];
  for (const line of lines) {
    const [, from] = PLAIN_GAP.exec(joint.at(-1) ?? "") ?? [];
    const [, start, to = start] = PLAIN_GAP.exec(line) ?? [];
    if (from && to) joint[joint.length - 1] = gapLine(Number(from), Number(to));
    else joint.push(line);
  }
  return joint;
};

/** The quotes of each file together and in the order of their lines, and then what is only located. */
export const inReadingOrder = <A extends { readonly entry: Evidence }>(items: ReadonlyArray<A>) => {
  const files = Map.groupBy(
    items.filter(({ entry }) => entry.text !== undefined),
    ({ entry }) => `${entry.path} ${entry.page}`,
  );
  return [
    ...[...files.values()].flatMap((own) => own.toSorted((a, b) => (a.entry.start ?? 0) - (b.entry.start ?? 0))),
    ...items.filter(({ entry }) => entry.text === undefined),
  ];
};

const modelLines = ({ answer, findings = [], suggestions = [], evidence = [], _meta: meta, ...others }: Reply) => {
  const places = (indexes: ReadonlyArray<number>) => indexes.map((at) => describeLocation(evidence[at] ?? {}));
  const isOpinion = "verdict" in others || "delegation" in others;
  const voice = meta?.model_saw ? `Local model${isOpinion ? "'s opinion" : ""} (it saw ${meta.model_saw})` : "Answer";
  return [
    ...(answer || findings.length > 0 ? [`${voice}: ${answer ?? ""}`.trimEnd()] : []),
    ...findings.map(({ claim, evidence: cites }) => `- ${claim} (${places(cites).join(", ")})`),
    ...suggestions.map((suggestion) => `Local model's unchecked suggestion: ${suggestion}`),
  ];
};

const statusLines = ({ status, reason, _routing: routing }: Reply) => {
  const why = reason ?? routing?.reason;
  if (status === "pending") return ["The local model is still working; expand collects its answer."];
  return why ? [status === "ok" ? why : `No model answered. ${why}`] : [];
};

/** The fields of a reply that are not facts. */
const FRAME = [
  "status",
  "headline",
  "reason",
  "answer",
  "findings",
  "suggestions",
  "confidence",
  "evidence",
  "uncertainties",
  "omitted",
  "next",
  "fallback_recommended",
  "image",
  "_routing",
  "_meta",
] as const;

const textOf = (reply: Reply) => {
  const {
    status,
    headline = status,
    reason = "",
    evidence = [],
    uncertainties = [],
    omitted = {},
    _meta: meta,
  } = reply;
  if (status === "error") {
    const [first, ...more] = reason.split("\n");
    return joined([`error: ${first}`, ...more.flatMap(quoted)]);
  }
  const left = Object.entries(omitted).map(([name, count]) => `${count} ${name.replaceAll("_", " ")}`);
  return joined([
    meta ? `${headline}. id ${meta.request_id}` : headline,
    ...factLines(Struct.omit(reply, FRAME)),
    ...modelLines(reply),
    ...withGapsJoined(evidence.flatMap((entry, at) => entryLines(entry, evidence[at - 1]))),
    ...uncertainties.map((doubt) => `Note: ${doubt}`),
    ...statusLines(reply),
    ...(left.length > 0 ? [`Not shown: ${left.join(", ")}.`] : []),
  ]);
};

export const writeReply = (reply: Reply, format: ReplyFormat) =>
  format === "json" ? jsonText(Struct.omit(reply, ["image"])) : textOf(reply);

/** What an entry adds to a reply when it follows `above`. */
export const writtenBytes = (format: ReplyFormat, entry: Evidence, above?: Evidence) =>
  Buffer.byteLength(format === "json" ? jsonText(evidenceOf(entry)) : joined(entryLines(entry, above))) + 1;

/** What some entries add to a reply when each follows the one before it. */
export const writtenBytesOfAll = (format: ReplyFormat, entries: ReadonlyArray<Evidence>) =>
  entries.reduce((sum, entry, at) => sum + writtenBytes(format, entry, entries[at - 1]), 0);
