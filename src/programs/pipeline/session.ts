import { Effect, Predicate, Schema } from "effect";
import { type Answer, Confidence, Verdict } from "../../domain/reply/answer.ts";
import type { Facts } from "../../domain/reply/facts.ts";
import type { Passage } from "../../domain/reply/passage.ts";
import type { Rest } from "../../domain/reply/reply.ts";
import { CacheFolder } from "../../services/cache-folder.ts";
import type { Outcome } from "./call.ts";

// What an entry of the cache must look like to be used. One that another release wrote, or that is damaged, is a miss.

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

const StoredRest: Schema.Codec<Rest> = Struct({ passages: Passages, findings: Findings, facts: StoredFacts });

const StoredOutcome: Schema.Codec<Outcome> = Struct({
  status: Literals(["ok", "handoff", "pending", "unavailable"]),
  code: optional(String),
  reason: optional(String),
  answer: optional(StoredAnswer),
  facts: optional(StoredFacts),
  attempts: optional(Array(Struct({ model: String, status: String }))),
  by: optional(Author),
});

/** What `expand` needs to go on from a reply, in this process or another. */
const Session = Schema.Struct({
  tool: Schema.String,
  args: Schema.ObjectKeyword,
  taskId: Schema.String,
  at: Schema.Finite,
  /** Of the inputs, as they were when first read. */
  versions: Schema.Array(Schema.String),
  /** The folders that relative paths and searches started from. */
  roots: Schema.Array(Schema.String),
  total: Schema.Finite,
  /** The most passages that the selector has been asked for. */
  limit: Schema.Finite,
  /** The passages selected so far, by `identityOf`. */
  selected: Schema.Array(Schema.String),
  rest: StoredRest,
  /** Present until the answer of a `pending` reply has been collected: the claims already passed on. */
  awaiting: Schema.optional(Schema.Array(Schema.String)),
});
export type Session = typeof Session.Type;

/** The latest word from a model that is still working, or has finished, after its call returned. */
const LateOutcome = Schema.Struct({
  outcome: StoredOutcome,
  at: Schema.Finite,
});
export type LateOutcome = typeof LateOutcome.Type;

/** A working process saves its latest outcome at least this often. */
export const SIGN_OF_LIFE_MS = 4000;

export const loadSession = (id: string) => CacheFolder.use((cache) => cache.get("replies", id, Session));

export const saveSession = (id: string, session: Session) =>
  CacheFolder.use((cache) => cache.put("replies", id, session));

export const loadLateOutcome = (id: string) =>
  CacheFolder.use((cache) => cache.get("replies", `${id}-answer`, LateOutcome));

export const saveLateOutcome = Effect.fnUntraced(function* (id: string, outcome: Outcome) {
  const at = yield* Effect.clockWith((clock) => clock.currentTimeMillis);
  yield* (yield* CacheFolder).put("replies", `${id}-answer`, { outcome, at } satisfies LateOutcome);
});
