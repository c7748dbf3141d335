import { isUtf8 } from "node:buffer";
import { Effect, Option, Stream } from "effect";
import type { Source } from "../../services/fs.ts";

const MAX_BYTES = 20_000_000;
const HEAD_CHARS = 4096;
const STEP_BYTES = 65_536;
const DECLARED = /<(?:meta\s[^>]{0,200}?charset|\?xml\s[^>]{0,40}?encoding) ?= ?["']?([\w-]+)/i;
/** What text is taken for anyway. */
const USUAL = /^utf-|^windows-1252$/;

const decoderFor = Option.liftThrowable((label: string) => new TextDecoder(label));

/** An HTML file in the encoding that it declares, such as Shift_JIS or Windows-1251. */
export const asDeclared = Effect.fnUntraced(function* (source: Source) {
  const head = Option.getOrElse(yield* Stream.runHead(source.text), () => "").slice(0, HEAD_CHARS);
  const label = DECLARED.exec(head)?.[1];
  const decoder = Option.getOrUndefined(decoderFor(label ?? "utf-8"));
  if (!decoder || USUAL.test(decoder.encoding) || source.size > MAX_BYTES) return source;

  const bytes = yield* source.bytes;
  // Text that came with the call, or was gzipped, or saved again as Unicode under its old declaration, is right already.
  const stored = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  if (isUtf8(stored) || !stored.subarray(0, HEAD_CHARS * 2).includes(label ?? "")) return source;
  const text = Stream.range(0, Math.floor(bytes.length / STEP_BYTES), 1).pipe(
    Stream.map((step) => decoder.decode(bytes.subarray(step * STEP_BYTES, (step + 1) * STEP_BYTES), { stream: true })),
    Stream.tap(() => Effect.yieldNow),
  );
  return { ...source, text };
});
