import { styleText } from "node:util";
import { Predicate } from "effect";
import { describeLocation, type Evidence } from "../../domain/reply/passage.ts";
import type { Reply } from "../../domain/reply/reply.ts";
import { columns, printable } from "./layout.ts";

/** Colours only where stdout is a terminal that takes them. */
const styled = (style: Parameters<typeof styleText>[0], text: string) => styleText(style, printable(text));

const indent = (text: string) => printable(text).replace(/^/gm, "    ");

const showEvidence = (entry: Evidence) => {
  const about = [entry.symbol, entry.note, entry.count && `${entry.count} times`].filter(Boolean).join(", ");
  const heading = `${styled("cyan", describeLocation(entry))}${about && `  ${styled("dim", about)}`}`;
  return entry.text === undefined ? heading : `${heading}\n${indent(entry.text)}\n`;
};

const cell = (value: unknown) => (value === undefined ? "" : typeof value === "string" ? value : JSON.stringify(value));

const isScalar = (value: unknown) => typeof value !== "object" || value === null;

/** A fact such as `outcome` on one line, a list a line an item, and a list of records, such as columns, as a table. */
const showFact = (name: string, value: unknown): ReadonlyArray<string> => {
  const label = `${styled("bold", name)}:`;
  if (Predicate.isObject(value)) {
    const fields = Object.entries(value).filter(([, inner]) => inner !== undefined);
    const scalars = fields.filter(([, inner]) => isScalar(inner)).map(([key, inner]) => `${key} ${cell(inner)}`);
    const others = fields
      .filter(([, inner]) => !isScalar(inner))
      .flatMap(([key, inner]) => showFact(`${name}.${key}`, inner));
    return scalars.length > 0 ? [`${label} ${printable(scalars.join(", "))}`, ...others] : others;
  }
  if (!Array.isArray(value) || value.every(Predicate.isNumber)) return [`${label} ${printable(cell(value))}`];
  if (!value.every(Predicate.isObject)) return [label, ...value.map((item) => indent(cell(item)))];
  const keys = [...new Set(value.flatMap(Object.keys))];
  return [label, indent(columns([keys, ...value.map((row) => keys.map((key) => cell(row[key])))]))];
};

/** A reply as a person reads it in a terminal. */
export const replyForPerson = (reply: Reply) => {
  const {
    status,
    reason,
    answer,
    findings = [],
    suggestions = [],
    evidence = [],
    uncertainties = [],
    ...others
  } = reply;
  const {
    confidence,
    omitted = {},
    _meta: meta,
    _routing: routing,
    fallback_recommended: _,
    next: __,
    ...facts
  } = others;
  const places = (indexes: ReadonlyArray<number>) =>
    indexes.map((at) => describeLocation(evidence[at] ?? {})).join(", ");
  const left = Object.entries(omitted).map(([name, count]) => `${count} ${name}`);
  const why = reason ?? routing?.reason;
  const sections = [
    [
      ...Object.entries(facts).flatMap(([name, value]) => showFact(name, value)),
      answer && styled("bold", answer),
      ...findings.map(({ claim, evidence: cites }) => `- ${printable(claim)} ${styled("dim", `(${places(cites)})`)}`),
      ...suggestions.map((suggestion) => `Suggestion: ${printable(suggestion)}`),
    ],
    evidence.map(showEvidence),
    [
      ...uncertainties.map((doubt) => styled("yellow", doubt)),
      why && styled("yellow", status === "ok" ? why : `No model answered. ${why}`),
      status === "unavailable" && "To add a model and register with your agents, run: localagentbridge setup",
      meta?.model_saw && styled("dim", `The model saw ${meta.model_saw}; confidence ${confidence}.`),
      left.length > 0 &&
        styled("dim", `Not shown: ${left.join(", ")}. For more: localagentbridge expand ${meta?.request_id}`),
    ],
  ];
  return sections
    .map((lines) => lines.filter(Boolean).join("\n").trimEnd())
    .filter(Boolean)
    .join("\n\n");
};
