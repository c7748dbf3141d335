import { Effect, Schema, Semaphore } from "effect";
import { PositiveInt } from "../../domain/config/fields.ts";
import { fitReply } from "../../domain/reply/fit.ts";
import { jsonBytes } from "../../domain/reply/passage.ts";
import { InputError } from "../../services/fs.ts";
import { Settings } from "../../services/settings.ts";
import { byQuery, byRange, lateAnswer, nextBest, type Offer, sessionAfter } from "../expand/offers.ts";
import { type Origin, originOf } from "../expand/origin.ts";
import { recorded, type Recorder } from "../pipeline/recording.ts";
import { saveSession } from "../pipeline/session.ts";
import { Text } from "./reading-tool.ts";
import { defineTool } from "./tool.ts";

const Line = Schema.optionalKey(PositiveInt);
const Input = Schema.Struct({ request_id: Schema.String, query: Text, path: Text, start: Line, end: Line, page: Line });

const offerFor = Effect.fnUntraced(function* (
  origin: Origin,
  { request_id, query, path, ...lines }: typeof Input.Type,
) {
  const hasLines = Object.keys(lines).length > 0;
  if (query !== undefined && hasLines) return yield* new InputError({ message: "Pass a query or a range, not both." });
  if (query !== undefined) return yield* byQuery(origin, query, path);
  if (hasLines || path !== undefined) return yield* byRange(origin, { path, ...lines });
  return origin.session.awaiting ? yield* lateAnswer(request_id, origin.session) : yield* nextBest(origin);
});

const nextPage = Effect.fnUntraced(function* (args: typeof Input.Type, record: Recorder) {
  const { request_id } = args;
  const offer: Offer = yield* offerFor(yield* originOf(request_id), args);
  const { body, rest } = fitReply(
    { status: "ok", beyond: 0, meta: { request_id }, ...offer.draft },
    (yield* Settings).max_output_bytes,
  );
  yield* saveSession(request_id, sessionAfter(offer, rest));
  yield* record({ kind: "expand", taskId: offer.session.taskId, returnedBytes: jsonBytes(body) });
  return body;
});

const turns = new Map<string, { readonly turn: Semaphore.Semaphore; callers: number }>();

/** Calls on one reply take turns, so that each goes on from the one before. */
const inTurn = <A, E, R>(id: string, work: Effect.Effect<A, E, R>) =>
  Effect.acquireUseRelease(
    Effect.sync(() => {
      const queue = turns.get(id) ?? { turn: Semaphore.makeUnsafe(1), callers: 0 };
      queue.callers++;
      turns.set(id, queue);
      return queue;
    }),
    ({ turn }) => turn.withPermit(work),
    (queue) => Effect.sync(() => void (--queue.callers === 0 && turns.delete(id))),
  );

export const expand = defineTool({
  name: "expand",
  description:
    "More of an earlier reply or run: the next evidence or a pending answer; or a query; or a path's lines or page.",
  input: Input,
  run: (args) => recorded("expand", (_, record) => inTurn(args.request_id, nextPage(args, record))),
});
