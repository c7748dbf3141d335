import { Effect, Schema } from "effect";
import { CacheFolder } from "../../services/cache-folder.ts";
import type { Outcome } from "./call.ts";
import { StoredOutcome, StoredRest } from "./stored.ts";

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
