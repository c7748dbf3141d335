import { Effect } from "effect";
import type { Rest } from "../../domain/reply/reply.ts";
import { CacheFolder } from "../../services/cache-folder.ts";
import type { Outcome } from "./call.ts";

/** What `expand` needs to go on from a reply, in this process or another. */
export interface Session {
  readonly tool: string;
  readonly args: object;
  readonly taskId: string;
  readonly at: number;
  /** Of the inputs, as they were when first read. */
  readonly versions: ReadonlyArray<string>;
  /** The folders that relative paths and searches started from. */
  readonly roots: ReadonlyArray<string>;
  readonly total: number;
  /** The most passages that the selector has been asked for. */
  readonly limit: number;
  /** The passages selected so far, by `identityOf`. */
  readonly selected: ReadonlyArray<string>;
  readonly rest: Rest;
  /** Present until the answer of a `pending` reply has been collected: the claims already passed on. */
  readonly awaiting?: ReadonlyArray<string> | undefined;
}

/** The latest word from a model that is still working, or has finished, after its call returned. */
export interface LateOutcome {
  readonly outcome: Outcome;
  readonly at: number;
}

/** A working process saves its latest outcome at least this often. */
export const SIGN_OF_LIFE_MS = 4000;

export const loadSession = (id: string) => CacheFolder.use((cache) => cache.get<Session>("replies", id));

export const saveSession = (id: string, session: Session) =>
  CacheFolder.use((cache) => cache.put("replies", id, session));

export const loadLateOutcome = (id: string) =>
  CacheFolder.use((cache) => cache.get<LateOutcome>("replies", `${id}-answer`));

export const saveLateOutcome = Effect.fnUntraced(function* (id: string, outcome: Outcome) {
  const at = yield* Effect.clockWith((clock) => clock.currentTimeMillis);
  yield* (yield* CacheFolder).put("replies", `${id}-answer`, { outcome, at } satisfies LateOutcome);
});
