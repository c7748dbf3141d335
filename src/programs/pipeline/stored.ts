// What an entry of the cache must look like to be used. One that another release wrote, or that is damaged, is a miss.
import { Predicate, Schema } from "effect";
import { type Answer, Confidence, Verdict } from "../../domain/reply/answer.ts";
import type { Facts } from "../../domain/reply/facts.ts";
import type { Passage } from "../../domain/reply/passage.ts";
import type { Rest } from "../../domain/reply/reply.ts";
import type { Outcome } from "./call.ts";

const { Array, Boolean, Finite, Literals, NullOr, optional, String, Struct } = Schema;

const Lines = optional(Array(NullOr(Finite)));

const Passages: Schema.Codec<ReadonlyArray<Passage>> = Array(
  Struct({
    path: optional(String),
    start: optional(Finite),
    end: optional(Finite),
    page: optional(Finite),
    symbol: optional(String),
    count: optional(Finite),
    note: optional(String),
    text: String,
    lines: Lines,
    score: Finite,
    needed: optional(Boolean),
    brief: optional(Struct({ text: String, lines: Lines })),
    focus: optional(Finite),
    context: optional(String),
  }),
);

const Findings = Array(Struct({ claim: String, cites: Passages }));

const StoredFacts = Schema.declare((facts): facts is Facts => Predicate.isObject(facts));

const StoredAnswer: Schema.Codec<Answer> = Struct({
  text: optional(String),
  cites: optional(Passages),
  findings: optional(Findings),
  suggestions: optional(Array(String)),
  uncertainties: optional(Array(String)),
  confidence: Confidence,
  verdict: optional(Verdict),
  passages: optional(Passages),
  facts: optional(StoredFacts),
  isFull: optional(Boolean),
  seen: Finite,
});

const Author = Struct({ model: String, digest: String, callId: String });

export const CachedAnswer = Struct({ answer: StoredAnswer, by: Author });

export const StoredRest: Schema.Codec<Rest> = Struct({ passages: Passages, findings: Findings, facts: StoredFacts });

export const StoredOutcome: Schema.Codec<Outcome> = Struct({
  status: Literals(["ok", "handoff", "pending", "unavailable"]),
  code: optional(String),
  reason: optional(String),
  answer: optional(StoredAnswer),
  facts: optional(StoredFacts),
  attempts: optional(Array(Struct({ model: String, status: String }))),
  by: optional(Author),
});
