import { createHash } from "node:crypto";
import { constants, zstdCompressSync } from "node:zlib";
import { expect, it } from "@effect/vitest";
import { Result, Schema } from "effect";
import { zstdFrames } from "../../../src/layers/usage/zstd-frames.ts";

const framesOf = (bytes: Buffer) => [...zstdFrames((at, length) => bytes.subarray(at, at + length), bytes.length)];
const noise = (bytes: number) => createHash("shake128", { outputLength: bytes }).digest();

const CHECKED = { params: { [constants.ZSTD_c_checksumFlag]: 1, [constants.ZSTD_c_contentSizeFlag]: 0 } };
const SKIPPABLE = Buffer.from("5a2a4d1802000000ffff", "hex");

it("finds frames of every size and kind of block, among skippable ones", () => {
  for (const content of [
    Buffer.alloc(0),
    noise(300),
    noise(300_000),
    Buffer.alloc(300_000),
    noise(99_000).toString("hex"),
  ])
    for (const frame of [zstdCompressSync(content), zstdCompressSync(content, CHECKED)]) {
      const second = frame.length + SKIPPABLE.length;
      expect(framesOf(Buffer.concat([frame, SKIPPABLE, frame]))).toEqual([
        { start: 0, end: frame.length },
        { start: second, end: second + frame.length },
      ]);
    }
});

it("notices a cut at any byte", () => {
  const frame = zstdCompressSync(noise(300), CHECKED);
  for (let cut = 0; cut < frame.length; cut++)
    expect(() => framesOf(frame.subarray(0, cut))).toThrow(cut < 4 ? "not Zstandard" : "cut short");
});

it.prop(
  "ends on any bytes, with frames that lie within them or with a reason",
  [Schema.Uint8Array],
  ([junk]) => {
    const bytes = Buffer.concat([Buffer.from("28b52ffd", "hex"), junk]);
    Result.match(
      Result.try(() => framesOf(bytes)),
      {
        onSuccess: (frames) => expect(frames.at(-1)!.end).toBeLessThanOrEqual(bytes.length),
        onFailure: (error) => expect(String(error)).toMatch(/not Zstandard|cut short/),
      },
    );
  },
  { arbitrary: { runs: 300, seed: 6 } },
);
