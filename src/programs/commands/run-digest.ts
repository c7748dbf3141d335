import { Effect, Layer } from "effect";
import { type RunFacts, runDigest } from "../../domain/logs/run-digest.ts";
import { fitEvidence } from "../../domain/reply/fit-evidence.ts";
import { maskSecrets } from "../../domain/secrets/mask.ts";
import { fsLayer } from "../../layers/node/fs.ts";
import { settingsLayer } from "../../layers/node/settings.ts";
import { spooledOutput } from "../../layers/spool.ts";
import { Settings } from "../../services/settings.ts";
import { readLog } from "../readers/log.ts";

interface Options {
  readonly config: string | undefined;
  readonly explain: boolean;
  /** Bytes that the caller has had already. */
  readonly printed: number;
}

const PASSAGES = 40;
/** Enough for one failure, however little the budget leaves. */
const MIN_EVIDENCE_BYTES = 300;

const digestOf = Effect.fnUntraced(function* (run: RunFacts, { printed }: Options) {
  const { max_output_bytes } = yield* Settings;
  if (run.bytes <= max_output_bytes) return undefined;
  const frame = Buffer.byteLength(runDigest(run, "unknown", []));
  const budget = Math.max(MIN_EVIDENCE_BYTES, max_output_bytes - printed - frame);
  const query = { task: "", terms: [], limit: PASSAGES, budget };
  const { passages, facts, layout } = yield* readLog(yield* spooledOutput(run.file), query, run.exitCode);
  const masked = yield* Effect.promise(() => maskSecrets(passages));
  const fitted = fitEvidence(
    masked.filter(({ score }) => score > 0),
    budget,
    layout,
  );
  return runDigest(
    run,
    String(facts?.["outcome"]),
    fitted.map(({ entry }) => entry),
  );
});

/** What to print in place of a run's output, or nothing if the output is within the budget. */
export const digest = (run: RunFacts, options: Options) =>
  digestOf(run, options).pipe(
    Effect.provide(Layer.provideMerge(fsLayer, settingsLayer({ file: options.config }))),
    Effect.runPromise,
  );
