// Local Worker MCP's reply, made from ours.
import { Predicate } from "effect";
import { CHARS_PER_TOKEN } from "../config/environment.ts";
import { OUTPUT_BYTES } from "../config/output-bytes.ts";
import { fitReply } from "../reply/fit.ts";
import { type Evidence, jsonBytes } from "../reply/passage.ts";
import type { Draft, Page, Reply } from "../reply/reply.ts";
import { type Counters, noCounters } from "../routing/records.ts";

const MAX_ITEMS = 5;
const MAX_SENTENCE_CHARS = 200;

const MONTH = "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}";
const DATE = new RegExp(
  String.raw`\b(?:\d{4}-\d\d-\d\d|\d\d?[/.]\d\d?[/.]\d{4}|${MONTH} \d\d?, \d{4}|(?:\d\d? )?${MONTH} \d{4})\b`,
  "g",
);
const QUANTITY =
  /[$€£] ?\d(?:[\d,.]{0,20}\d)?(?: (?:million|billion))?|\b\d[\d,.]{0,20} ?(?:%|(?:percent|million|billion|ms|[KMGT]i?B)\b)|\b\d{1,12}[.,]\d[\d,.]{0,12}\b/g;
const PARAMETER = /\b[A-Za-z_][\w.]{1,40} ?= ?(?:-?\d[\w.%-]{0,20}|true|false|"[^"\n]{1,40}")/g;

const first = (items: Iterable<string>) => [...new Set(items)].slice(0, MAX_ITEMS);

/** Local Worker's lists of particulars. Ours are quotes that code takes from the evidence, not a model's words. */
const extractsOf = (text: string) => {
  const sentences = text
    .split(/(?<=[.!?])\s+|\n/)
    .map((sentence) => sentence.trim())
    .filter(({ length }) => length <= MAX_SENTENCE_CHARS);
  const about = (words: RegExp) => first(sentences.filter((sentence) => words.test(sentence)));
  return {
    numbers: first(text.replace(DATE, " ").match(QUANTITY) ?? []),
    rules: about(/\b(?:must|shall|may not|required to|prohibited)\b/i),
    parameters: first(text.match(PARAMETER) ?? []),
    dates: first(text.match(DATE) ?? []),
    methodology: about(/\b(?:methodology|methods|we (?:use|used|measure|measured|train|trained|sample|sampled))\b/i),
    limitations: about(/\b(?:limitations?|caveats?|future work|limited (?:to|by))\b/i),
  };
};

export type LocalWorkerStatus = "success" | "partial" | "unavailable" | "error";

export interface LocalWorkerReply {
  readonly [field: string]: unknown;
  readonly status: LocalWorkerStatus;
  readonly reason?: string;
  readonly fallback_recommended?: boolean;
}

/** What the reply says of a delegated file. */
export interface FileFields {
  readonly file: string;
  readonly kind?: string;
  readonly output_mode?: string;
}

export interface Shape {
  readonly maxTokens: number;
  readonly file?: FileFields | undefined;
  /** Why there is no answer, where there is none. */
  readonly code?: string | undefined;
  readonly counters?: Counters | undefined;
  /** How many passages the model was to read, where it was to read them all. */
  readonly mustSee?: number | undefined;
}

const EXCERPT_CHARS = 120;
/** `compression` and `execution`, which are added after the rest is measured. */
const LATE_FIELD_BYTES = 130;
const CONFIDENCE = { low: 0.3, medium: 0.6, high: 0.9 };

export const tokensOf = (bytes: number) => Math.ceil(bytes / CHARS_PER_TOKEN);

export const reductionPercent = (original: number, returned: number) =>
  original === 0 ? 0 : Math.max(0, Math.round((1 - returned / original) * 1000) / 10);

const pagesIn = (pdf: Readonly<Record<string, unknown>>, name: string) => (Array.isArray(pdf[name]) ? pdf[name] : []);

const pdfOf = ({ facts }: Draft) => {
  const pdf = facts?.["pdf"];
  if (!Predicate.isObject(pdf)) return undefined;
  const page_count = Number(pdf["page_count"]);
  const failed_pages = pagesIn(pdf, "failed_pages");
  const extracted_pages = page_count - failed_pages.length;
  return {
    page_count,
    extracted_pages,
    nonempty_pages: extracted_pages - pagesIn(pdf, "empty_pages").length,
    failed_pages,
  };
};

const stateOf = (reply: Reply, draft: Draft, { code, mustSee = 0 }: Shape): LocalWorkerReply => {
  const fallback = (status: LocalWorkerStatus, reason = "") => ({ status, reason, fallback_recommended: true });
  if (draft.status === "handoff") return fallback("error", draft.routing?.reason);
  if (draft.status === "unavailable") return fallback(code === "model_missing" ? "error" : "unavailable", draft.reason);
  const read = `The model has read ${draft.meta.model_saw ?? "nothing yet"}.`;
  if (draft.status === "pending") return fallback("partial", `${read} It reads on: repeat the call for the rest.`);
  if (draft.answer && draft.answer.seen < mustSee) return fallback("partial", read);
  if (reply.answer !== draft.answer?.text || reply.omitted?.["findings"] || draft.answer?.isFull) {
    return fallback("partial", "The result is larger than one reply holds. Ask for less, or raise max_output_tokens.");
  }
  if (draft.passages.length === 0 && !draft.answer) return fallback("partial", "No text could be read from it.");
  const failed = pdfOf(draft)?.failed_pages.length ?? 0;
  return failed > 0 ? fallback("partial", `${failed} pages could not be read.`) : { status: "success" };
};

const evidenceOf = ({ path, page, start, end, text = "" }: Evidence, file: FileFields | undefined) => {
  const line = start ?? null;
  return file
    ? { page: page ?? 1, text, file: file.file, line, line_start: line, line_end: end ?? null }
    : { file: path ?? null, page: page ?? null, line, excerpt: text };
};

const bodyOf = (reply: Reply, draft: Draft, shape: Shape): LocalWorkerReply => {
  const { file, counters = noCounters } = shape;
  const {
    answer: result = "",
    evidence = [],
    findings = [],
    uncertainties = [],
    suggestions,
    confidence,
    omitted,
    _meta: meta,
  } = reply;
  const where = ([at = 0]: ReadonlyArray<number>) => ({
    page: evidence[at]?.page ?? 1,
    excerpt: evidence[at]?.text?.slice(0, EXCERPT_CHARS) ?? "",
  });
  const ownFacts = Object.keys({ ...draft.facts, ...draft.answer?.facts }).map((name) => [name, reply[name]]);
  const body = {
    ...stateOf(reply, draft, shape),
    result,
    ...Object.fromEntries(ownFacts),
    findings: findings.map(({ claim, evidence: cites }) => ({ text: claim, ...(file && where(cites)) })),
    evidence: evidence.map((entry) => evidenceOf(entry, file)),
    uncertainties,
    suggestions,
    confidence: confidence === undefined ? null : CONFIDENCE[confidence],
    ...(file && {
      summary: result,
      key_findings: findings.map(({ claim }) => claim),
      ...extractsOf(evidence.map(({ text }) => text ?? "").join("\n")),
      ...file,
      pdf: pdfOf(draft),
    }),
    omitted,
    model_saw: meta?.model_saw,
    usage: { local_input_tokens: counters.promptTokens ?? 0, local_output_tokens: counters.outputTokens ?? 0 },
    cache: { hit: meta?.cache === "hit" },
  };
  const [original, frontier] = [tokensOf(meta?.input_bytes ?? 0), tokensOf(jsonBytes(body) + LATE_FIELD_BYTES)];
  return {
    ...body,
    compression: {
      estimated_original_tokens: original,
      frontier_tokens: frontier,
      reduction_percent: reductionPercent(original, frontier),
    },
  };
};

/** Fits our reply to `bytes` and, since this shape repeats itself, shrinks it until the shape is within `maxTokens`. */
export const fitLocalWorkerReply = (draft: Draft, shape: Shape, bytes: number): Page<LocalWorkerReply> => {
  const { body: reply, rest } = fitReply(draft, { format: "json", maxBytes: bytes });
  const body = bodyOf(reply, draft, shape);
  const fits = tokensOf(jsonBytes(body)) + 10 <= shape.maxTokens || bytes <= OUTPUT_BYTES.least / 2;
  return fits ? { body, bytes: jsonBytes(body), rest } : fitLocalWorkerReply(draft, shape, Math.floor(bytes * 0.8));
};

/** The caller's fault, so there is nothing to fall back from. */
export const localWorkerRefusal = (reason: string): LocalWorkerReply => ({
  status: "error",
  reason,
  fallback_recommended: false,
});

export const batchReply = (results: ReadonlyArray<LocalWorkerReply>): LocalWorkerReply => {
  const count = (status: LocalWorkerStatus) => results.filter((result) => result.status === status).length;
  const total = results.length;
  return {
    status: count("success") === total ? "success" : count("unavailable") === total ? "unavailable" : "partial",
    results,
    summary: {
      total,
      success: count("success"),
      partial: count("partial"),
      error: count("error"),
      unavailable: count("unavailable"),
    },
    fallback_recommended: results.some((result) => result.fallback_recommended),
  };
};

/** Extraction and classification need every passage; a question needs only the best. */
export const needsEveryPassage = (objective: string) =>
  /\b(?:extract|classify|categori[sz]e|enumerate|extrai[ar]|classifi(?:que|car)|(?:list|find|label|liste) (?:all|every|each|tod[oa]s))\b/i.test(
    objective,
  );

/** A rewrite of part of the text is not the rewrite that was asked for. */
export const isRewrite = (objective: string) =>
  /\b(?:translate|rewrite|convert|proofread|reformat|tradu[zs]\w*|reescrev\w*)\b/i.test(objective);
