import { hash } from "node:crypto";
import { Effect, Option, Stream } from "effect";
import type { LineSelector } from "../../domain/reply/selection.ts";
import { mendLineEnds } from "../../domain/text/line-ends.ts";
import { lineSplitter, piecesOf } from "../../domain/text/lines.ts";
import type { Source } from "../../services/fs.ts";

const CHUNK_CHARS = 65_536;

/** Long text comes as a file's does, a chunk at a time, so that other calls get their turn. */
const inChunks = (text: string) =>
  text.length <= CHUNK_CHARS
    ? Stream.succeed(text)
    : Stream.fromIterable(piecesOf(text, CHUNK_CHARS)).pipe(
        Stream.rechunk(1),
        Stream.tap(() => Effect.yieldNow),
      );

export const versionOfText = (content: string) => hash("sha256", content, "base64url");

/** Text that came with the call, or that a program made. */
export const inlineSource = (content: string, path?: string): Source => ({
  path,
  absolute: undefined,
  size: Buffer.byteLength(content),
  version: versionOfText(content),
  modifiedAt: 0,
  text: inChunks(mendLineEnds(content)),
  bytes: Effect.sync(() => Buffer.from(content)),
});

/** Runs a selector over a source's lines, a chunk at a time. */
export const foldLines = Effect.fnUntraced(function* <A>(source: Source, selector: LineSelector<A>) {
  const lines = lineSplitter((line, number) => selector.step(line, number));
  let bytes = 0;
  yield* Stream.runForEach(source.text, (chunk) =>
    Effect.sync(() => {
      bytes += Buffer.byteLength(chunk);
      lines.push(chunk);
    }),
  );
  lines.end();
  return selector.finish(bytes);
});

/** Whether a source's text is known to be this small. The size of a compressed file says nothing of its text's. */
export const isWithin = ({ size, path }: Source, bytes: number) => size <= bytes && !path?.endsWith(".gz");

/** The first piece of a source's text. */
export const headOf = (source: Source) =>
  Effect.map(
    Stream.runHead(source.text),
    Option.getOrElse(() => ""),
  );

/** The whole text. Check the source's size first. */
export const readText = (source: Source) => Stream.mkString(source.text);
