import { Effect, Result, Schema, Semaphore } from "effect";
import { PositiveInt } from "../../domain/config/setting-schemas.ts";
import { fitReply } from "../../domain/reply/fit.ts";
import { parseRanges } from "../../domain/reply/ranges.ts";
import type { Reply } from "../../domain/reply/reply.ts";
import { InputError } from "../../services/fs.ts";
import { byQuery, byRanges, lateAnswer, nextBest, type Offer, sessionAfter } from "../expand/offers.ts";
import { type Origin, originOf, readPicture, withPathsOf } from "../expand/origin.ts";
import { recorded, type Recorder } from "../pipeline/recording.ts";
import { replyShape, withMaxBytes } from "../pipeline/reply-size.ts";
import { saveSession } from "../pipeline/session.ts";
import { MaxBytes, Text, Texts, Toggle } from "./reading-tool.ts";
import { defineTool } from "./tool.ts";

const Line = Schema.optionalKey(PositiveInt);
const Input = Schema.Struct({
  request_id: Schema.String,
  ranges: Texts,
  query: Text,
  path: Text,
  start: Line,
  end: Line,
  page: Line,
  image: Toggle,
  max_bytes: MaxBytes,
});

const offerFor = Effect.fnUntraced(function* (origin: Origin, args: typeof Input.Type) {
  const { request_id, query, path, start, end, page, ranges = [] } = args;
  const hasLines = (start ?? end ?? page) !== undefined;
  if (query !== undefined && (hasLines || ranges.length > 0))
    return yield* new InputError({ message: "Pass a query or a range, not both." });
  if (query !== undefined) return yield* byQuery(origin, query, path);
  const named = yield* Effect.mapError(
    Effect.fromResult(parseRanges(ranges, path)),
    (message) => new InputError({ message }),
  );
  const single = hasLines || (path !== undefined && named.length === 0) ? [{ path, start, end, page }] : [];
  if (single.length + named.length > 0) return yield* byRanges(origin, [...single, ...named]);
  return origin.session.awaiting ? yield* lateAnswer(request_id, origin.session) : yield* nextBest(origin);
});

/** The page is named by `page`, or by a range such as "report.pdf p.7". */
const pictureReply = Effect.fnUntraced(function* (origin: Origin, args: typeof Input.Type) {
  const [range] = Result.getOrElse(parseRanges(args.ranges ?? [], args.path), () => []);
  const page = args.page ?? range?.page;
  if (page === undefined) return yield* new InputError({ message: "Pass the page that you want as an image." });
  const { path, png } = yield* readPicture(origin, range?.path ?? args.path, page);
  return {
    status: "ok",
    ...((yield* replyShape).format !== "json" && { headline: `found: ${path} p.${page}, as an image` }),
    image: { mime_type: "image/png", data: Buffer.from(png).toString("base64") },
    _meta: { request_id: args.request_id },
  } satisfies Reply;
});

const nextPage = Effect.fnUntraced(function* (args: typeof Input.Type, record: Recorder) {
  const { request_id } = args;
  const origin = yield* originOf(request_id);
  if (args.image) {
    const reply: Reply = yield* withPathsOf(origin, pictureReply(origin, args));
    yield* record({ kind: "expand", taskId: origin.session.taskId, returnedBytes: reply.image?.data.length ?? 0 });
    return reply;
  }
  const offer: Offer = yield* withPathsOf(origin, offerFor(origin, args));
  const draft = { status: "ok" as const, beyond: 0, meta: { request_id }, ...offer.draft };
  const { body, bytes, rest } = fitReply(draft, yield* replyShape);
  yield* saveSession(request_id, sessionAfter(offer, rest));
  yield* record({ taskId: offer.session.taskId, parentId: request_id, returnedBytes: bytes });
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
  description: "Gives more of an earlier reply or run.",
  input: Input,
  run: (args) =>
    recorded("expand", (_, record) => inTurn(args.request_id, withMaxBytes(args.max_bytes, nextPage(args, record))), {
      kind: "expand",
    }),
});
