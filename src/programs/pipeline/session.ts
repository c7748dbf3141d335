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
  readonly total: number;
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

export const loadSession = (id: string) => CacheFolder.use((cache) => cache.get<Session>("replies", id));

export const saveSession = (id: string, session: Session) =>
  CacheFolder.use((cache) => cache.put("replies", id, session));

export const loadLateOutcome = (id: string) =>
  CacheFolder.use((cache) => cache.get<LateOutcome>("replies", `${id}-answer`));

export const saveLateOutcome = Effect.fnUntraced(function* (id: string, outcome: Outcome) {
  const at = yield* Effect.clockWith((clock) => clock.currentTimeMillis);
  yield* (yield* CacheFolder).put("replies", `${id}-answer`, { outcome, at } satisfies LateOutcome);
});
