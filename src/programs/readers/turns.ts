import { Effect, Scope, Stream } from "effect";
import type { LineSelector } from "../../domain/reply/selection.ts";
import { piecesOf } from "../../domain/text/lines.ts";
import type { Source } from "../../services/fs.ts";
import { LeanHeap } from "../../services/lean-heap.ts";
import { foldLines } from "./sources.ts";

/** From so many turns on, a pass is long enough for the heap to grow. */
const LONG_PASS_TURNS = 16;

/** `foldLines` for a costly selector. After every `turnChars` characters the client's other requests get a turn. */
export const foldInTurns = Effect.fnUntraced(function* <A>(
  source: Source,
  selector: LineSelector<A>,
  turnChars: number,
) {
  const holdLeanHeap = Scope.provide(yield* LeanHeap, yield* Effect.scope);
  let turns = 0;
  const turn = Effect.fnUntraced(function* (piece: string) {
    if (turns++ > 0) yield* Effect.yieldNow;
    if (turns === LONG_PASS_TURNS) yield* holdLeanHeap;
    return piece;
  });
  const text = source.text.pipe(
    Stream.flatMap((chunk) => Stream.fromIterable(piecesOf(chunk, turnChars))),
    Stream.rechunk(1),
    Stream.mapEffect(turn),
  );
  return yield* foldLines({ ...source, text }, selector);
}, Effect.scoped);
