import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import { workerPath } from "../../node/package-files.ts";
import type { ListedFile } from "../listing/listed-file.ts";
import type { Pace } from "../pace.ts";
import { resourceLimits } from "../thread.ts";
import { type Made, type Origin, segmentBuilder, type StampedPath } from "./segment-builder.ts";

/** A thread takes about as long to start as this many bytes take to index, and about 40 MB of memory. */
const BYTES_PER_HELPER = 8_000_000;
const MAX_HELPERS = 2;
/** The threads take turns at the files, this many at a time. */
const RUN = 64;

/** What a helper is started with. `turns` is shared: the number of the next run that nobody has taken. */
export interface Share {
  readonly origin: Origin;
  /** Each as JSON, which takes a thread a fifth of the memory that objects would. */
  readonly runs: ReadonlyArray<string>;
  readonly turns: Int32Array;
}

/** The files of each run that this thread wins. */
export function* filesTaken({ runs, turns }: Share): Generator<StampedPath> {
  for (let run; (run = runs[Atomics.add(turns, 0, 1)]);) yield* JSON.parse(run);
}

const runsOf = (files: ReadonlyArray<ListedFile>) =>
  Array.from({ length: Math.ceil(files.length / RUN) }, (_, at) =>
    JSON.stringify(files.slice(at * RUN, (at + 1) * RUN).map(({ path, stamp }): StampedPath => [path, stamp])),
  );

const startHelper = (share: Share, onMade: (made: Made) => void) => {
  const options = {
    workerData: share,
    stdout: true,
    resourceLimits: { ...resourceLimits, maxYoungGenerationSizeMb: 4, maxOldGenerationSizeMb: 256 },
  };
  const thread = new Worker(workerPath("indexer"), options).on("message", onMade);
  const ended = new Promise<Error | undefined>((resolve) =>
    thread.on("error", resolve).on("exit", () => resolve(undefined)),
  );
  return { thread, ended };
};

/** Indexes files, on further threads too if they are many. When time runs out, it keeps what is done. */
export const buildSegments = async (
  origin: Origin,
  files: ReadonlyArray<ListedFile>,
  pace: Pace,
  onMade: (made: Made) => void,
) => {
  const share = { origin, runs: runsOf(files), turns: new Int32Array(new SharedArrayBuffer(4)) };
  const bytes = files.reduce((sum, { size }) => sum + size, 0);
  const count = Math.min(MAX_HELPERS, availableParallelism() - 1, Math.floor(bytes / BYTES_PER_HELPER) - 1);
  const helpers = Array.from({ length: count }, () => startHelper(share, onMade));
  const builder = segmentBuilder(origin, onMade);
  try {
    for (const file of filesTaken(share)) {
      builder.add(file);
      await pace.breathe(
        () => `Indexed ${Math.min(files.length, Atomics.load(share.turns, 0) * RUN)} of ${files.length} files`,
      );
      if (pace.isLate()) Atomics.store(share.turns, 0, files.length);
    }
    builder.flush();
    const failure = (await Promise.all(helpers.map(({ ended }) => ended))).find(Boolean);
    if (failure) throw failure;
  } finally {
    await Promise.all(helpers.map(({ thread }) => thread.terminate()));
  }
};
