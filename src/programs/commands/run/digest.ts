import { Effect, Layer } from "effect";
import { type RunFacts, runDigest } from "../../../domain/run/digest.ts";
import { clip } from "../../../domain/reply/cut.ts";
import { fitEvidence } from "../../../domain/reply/fit-evidence.ts";
import { evidenceBudget } from "../../../domain/reply/fit.ts";
import type { Passage } from "../../../domain/reply/passage.ts";
import { fsLayer } from "../../../layers/node/fs.ts";
import { settingsLayer } from "../../../layers/node/settings.ts";
import { spooledOutput } from "../../../layers/run/spool.ts";
import { Settings } from "../../../services/settings.ts";
import { readLog } from "../../logs/log-reader.ts";
import { masked } from "../../pipeline/masking.ts";

export interface DigestOptions {
  readonly config: string | undefined;
  readonly explain: boolean;
  /** Bytes that the caller has had already. */
  readonly printed: number;
}

const PASSAGES = 40;
/** Enough for one failure, however little the budget leaves. */
const MIN_EVIDENCE_BYTES = 300;
const MAX_EXPLANATION_BYTES = 600;

const explained = Effect.fnUntraced(function* (passages: ReadonlyArray<Passage>) {
  const { explanationOf } = yield* Effect.promise(() => import("./explain.ts"));
  return clip(yield* explanationOf(passages.map(({ text }) => text).join("\n")), MAX_EXPLANATION_BYTES);
});

const digestOf = Effect.fnUntraced(function* (run: RunFacts, { explain, printed }: DigestOptions) {
  const { max_output_bytes } = yield* Settings;
  if (run.bytes <= max_output_bytes) return undefined;
  // The budget of any reply, so that `expand` goes on where the digest ends.
  const query = { task: "", terms: [], limit: PASSAGES, budget: evidenceBudget(max_output_bytes) };
  const source = yield* spooledOutput(run.file);
  const { passages, facts, layout } = yield* masked(yield* readLog(source, query, run.exitCode), [
    { source, format: "log" },
  ]);
  const best = passages.filter(({ score }) => score > 0);
  const outcome = String(facts?.["outcome"]);
  const explanation = explain && outcome !== "passed" ? yield* explained(best) : "";
  const room = max_output_bytes - printed - Buffer.byteLength(runDigest(run, outcome, [], explanation));
  const entries = fitEvidence(best, Math.max(MIN_EVIDENCE_BYTES, room), layout).map(({ entry }) => entry);
  return runDigest(run, outcome, entries, explanation);
});

/** What to print in place of a run's output, or nothing if the output is within the budget. */
export const digest = (run: RunFacts, options: DigestOptions) =>
  digestOf(run, options).pipe(
    Effect.provide(Layer.provideMerge(fsLayer, settingsLayer({ file: options.config }))),
    Effect.runPromise,
  );
