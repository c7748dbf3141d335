import { truncateSync } from "node:fs";
import { join } from "node:path";
import { strToU8, zipSync } from "fflate";
import type { Trial } from "./trial.ts";

export const times = <A>(count: number, make: (at: number) => A) => Array.from({ length: count }, (_, at) => make(at));

/** `count` pieces, joined. */
export const many = (count: number, piece: (at: number) => string, between = "") => times(count, piece).join(between);

export const zipped = (parts: Record<string, string>) =>
  zipSync(Object.fromEntries(Object.entries(parts).map(([path, xml]) => [path, strToU8(xml)])), { level: 1 });

interface OneFile extends Omit<Trial, "prepare" | "run"> {
  file: string;
  content: () => string | Uint8Array;
  /** The size to which the file is filled up with zeros. */
  bytes?: number;
  task?: string;
}

/** A trial that asks one question of one file. */
export const ofOneFile = ({ file, content, bytes, task = "needle", ...trial }: OneFile): Trial => ({
  ...trial,
  prepare(box) {
    box.write({ [file]: content() });
    if (bytes !== undefined) truncateSync(join(box.project, file), bytes);
  },
  run: ({ call }) =>
    call("summarize_context", {
      task,
      file_paths: [file],
      use_model: false,
    }),
});
