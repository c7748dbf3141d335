import { hash } from "node:crypto";
import { readdirSync } from "node:fs";
import { availableParallelism } from "node:os";
import { basename, join } from "node:path";
import { type Corpus, corpusOf } from "../../domain/code/postings.ts";
import type { Config } from "../../domain/config/config.ts";
import type { CorpusFile, ListedFile } from "../../services/codebase.ts";
import { workerPath } from "../node/package-files.ts";
import { connect } from "../threads/connect.ts";
import { ancestorsOf, attempt } from "./disk.ts";
import type { IndexerJobs } from "./indexer.worker.ts";
import type { Pace } from "./pace.ts";
import {
  deleteSegment,
  type Made,
  memorySegment,
  openSegment,
  type Origin,
  type Segment,
  segmentBuilder,
  type StampedPath,
} from "./segment.ts";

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

const startHelper = (share: Share, report: (made: Made) => void) => {
  const resourceLimits = { maxYoungGenerationSizeMb: 4, maxOldGenerationSizeMb: 256 };
  const { request, stop } = connect<IndexerJobs>({ script: workerPath("indexer"), resourceLimits });
  const ended = request("index", share, { report }).then(stop, (failure: Error) => failure);
  return { stop, ended };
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
    await Promise.all(helpers.map(({ stop }) => stop()));
  }
};

/** Raise it when the terms, the fields, the roles or the file format change. */
const FORMAT = 10;
/** Every edit adds a small segment. Beyond this many, they are built again as one. */
const MAX_SMALL_SEGMENTS = 8;
const SMALL_SEGMENT_ENTRIES = 100_000;
/** From this many files on, reading the index of a folder above costs less than building one. */
const BORROW_FROM_FILES = 1000;

interface IndexState {
  readonly corpus: Corpus<CorpusFile>;
  /** Unreadable, or not reached in time. */
  readonly missing: number;
}

/** The index of the files under `scope`: whichever segments in the cache hold them as they now are, and new ones. */
export const folderIndex = (
  root: string,
  scope: string,
  { cache_dir, search }: Pick<Config, "cache_dir" | "search">,
) => {
  const folder = join(cache_dir, "index");
  const namePrefixOf = (path: string) => `${hash("sha256", `${FORMAT}\0${root}\0${path}`).slice(0, 20)}-`;
  const ownPrefix = namePrefixOf(scope);
  const isOwn = ({ file }: Segment) => basename(file).startsWith(ownPrefix);
  const segments = new Map<string, Segment>();
  /** Files read by this process, whose rows hold even if they were too new to be stamped. */
  const readAs = new WeakMap<object, ListedFile>();
  let current: { files: ReadonlyArray<ListedFile>; state: IndexState } | undefined;

  const discard = (segment: Segment) => {
    segments.delete(segment.file);
    segment.close();
    if (isOwn(segment)) deleteSegment(segment.file);
    current = undefined;
  };

  const openStored = async (prefixes: ReadonlyArray<string>, pace: Pace) => {
    for (const name of attempt(() => readdirSync(folder)) ?? []) {
      const file = join(folder, name);
      if (segments.has(file) || !name.endsWith(".seg") || !prefixes.some((prefix) => name.startsWith(prefix))) continue;
      const segment = openSegment(file);
      if (segment) segments.set(file, segment);
      else deleteSegment(file);
      await pace.breathe(() => "Loading the index");
    }
  };

  /** Gives each file to one segment, and returns those that none holds. */
  const assign = (files: ReadonlyArray<ListedFile>) => {
    const waiting = new Map(files.map((file) => [file.path, file]));
    // In the same order in every process, so that all keep the same one of two copies.
    const parts = [...segments.values()]
      .sort((a, b) => b.rows.length - a.rows.length || (a.file < b.file ? -1 : 1))
      .map((segment) => {
        const held = segment.rows.map((row) => {
          const file = waiting.get(row[0]);
          return file && (file.stamp === row[1] || readAs.get(row) === file) && waiting.delete(file.path)
            ? file
            : undefined;
        });
        return { segment, held, live: held.filter(Boolean).length };
      });
    return { parts, waiting: [...waiting.values()] };
  };

  /** Drops the segments that are mostly out of date, and the small ones once there are many. */
  const tidy = ({ parts }: ReturnType<typeof assign>) => {
    const own = parts.filter(({ segment }) => isOwn(segment));
    const small = own.filter(
      ({ segment }) => (segment.buckets.at(-1) ?? 0) < SMALL_SEGMENT_ENTRIES && segment.rows.length < BORROW_FROM_FILES,
    );
    const stale = own.filter(({ segment, live }) => live * 2 < segment.rows.length);
    const dropped = new Set([...stale, ...(small.length > MAX_SMALL_SEGMENTS ? small : [])]);
    for (const { segment } of dropped) discard(segment);
    return [...dropped].flatMap(({ held }) => held.filter((file) => file !== undefined));
  };

  const build = async (files: ReadonlyArray<ListedFile>, pace: Pace) => {
    const unstamped = new Map(files.filter(({ stamp }) => Number.isNaN(stamp)).map((file) => [file.path, file]));
    const origin = { root, maxBytes: search.max_file_bytes, prefix: join(folder, ownPrefix) };
    await buildSegments(origin, files, pace, ({ file, unwritten }) => {
      const segment = unwritten ? memorySegment(file, unwritten) : openSegment(file);
      if (!segment) return;
      segments.set(file, segment);
      for (const row of segment.rows) {
        const listed = unstamped.get(row[0]);
        if (listed) readAs.set(row, listed);
      }
    });
  };

  const stateOf = ({ parts, waiting }: ReturnType<typeof assign>): IndexState => {
    const used = parts.filter(({ live }) => live > 0);
    const corpus = corpusOf(
      used.map(({ segment, held }) => ({
        postings: segment,
        files: segment.rows.map(([, , role, length], slot) => {
          const listed = held[slot];
          return listed && length !== null ? { path: listed.path, role, length, listed } : undefined;
        }),
      })),
    );
    return { corpus, missing: waiting.length };
  };

  /** Costs nothing while it is given the same array. */
  const update = async (files: ReadonlyArray<ListedFile>, pace: Pace) => {
    for (const segment of segments.values()) if (!segment.touch()) discard(segment);
    if (current?.files === files) return current.state;
    await openStored(files.length < BORROW_FROM_FILES ? [ownPrefix] : ancestorsOf(scope).map(namePrefixOf), pace);
    const before = assign(files);
    const unindexed = [...before.waiting, ...tidy(before)];
    if (unindexed.length > 0) await build(unindexed, pace);
    const state = stateOf(unindexed.length > 0 ? assign(files) : before);
    current = pace.isLate() ? undefined : { files, state };
    return state;
  };

  return { update, close: () => segments.forEach((segment) => segment.close()) };
};
