import { Clock, Effect } from "effect";
import { CHARS_PER_TOKEN } from "../../domain/config/environment.ts";
import { OUTPUT_BYTES } from "../../domain/config/output-bytes.ts";
import { safeReason } from "../../domain/reply/reason.ts";
import { extensionOf } from "../../domain/text/formats.ts";
import {
  type FileFields,
  fitLocalWorkerReply,
  isRewrite,
  needsEveryPassage,
  localWorkerRefusal,
  type LocalWorkerReply,
} from "../../domain/local-worker/reply.ts";
import { asksForSummary } from "../../domain/text/question.ts";
import { InputError } from "../../services/fs.ts";
import { Settings } from "../../services/settings.ts";
import { explain } from "../pipeline/explain.ts";
import type { Input } from "../pipeline/job.ts";
import { type Present, runPipeline } from "../pipeline/pipeline.ts";
import { recorded } from "../pipeline/recording.ts";
import { inputsOf, jobOver } from "../tools/reading-tool.ts";

/** Local Worker's own replies run to its token limit. Ours use that much only for an extraction or a rewrite. */
const USUAL_REPLY_BYTES = 5000;
/** Where the result is the point, and not a comment on the evidence. */
const WORK_PROSE_SHARE = 0.7;
/** Under the minute at which many clients give up. */
const THOROUGH_WAIT_SECONDS = 45;

export interface Delegation {
  readonly objective: string;
  readonly context?: string;
  readonly path?: string;
  readonly expected_output?: string;
  readonly output_mode?: string;
  readonly max_output_tokens?: number;
  readonly persistent?: boolean;
  readonly force_refresh?: boolean;
}

const KINDS: Readonly<Record<string, string>> = {
  json: "json",
  jsonl: "json",
  ndjson: "json",
  ipynb: "json",
  csv: "csv",
  tsv: "csv",
  xlsx: "csv",
};

const fileFields = ({ source, format }: Input, { output_mode = "analysis" }: Delegation): FileFields => {
  const file = source.absolute ?? "";
  const extension = extensionOf(file);
  if (extension === "pdf") return { file, output_mode };
  return { file, kind: KINDS[extension] ?? (format === "code" || format === "log" ? format : "text") };
};

export const refuse = (reason: string) => localWorkerRefusal(safeReason(reason));

/** Adds the `execution` that Local Worker's replies carry. */
export const timed = <A extends object, E, R>(work: Effect.Effect<A, E, R>) =>
  Effect.gen(function* () {
    const started = yield* Clock.currentTimeMillis;
    const reply = yield* work;
    return { ...reply, execution: { duration_ms: (yield* Clock.currentTimeMillis) - started } };
  });

/** One of Local Worker's `delegate_` tools, on the pipeline. */
export const delegate = (name: string, given: Delegation) =>
  recorded(
    name,
    Effect.fnUntraced(function* (id, record) {
      const config = yield* Settings;
      const {
        objective,
        context,
        path,
        expected_output,
        max_output_tokens: maxTokens = config.max_output_tokens,
      } = given;
      // A task with no context is its own input.
      const inputs = yield* path === undefined ? inputsOf(context ?? objective, []) : inputsOf(undefined, [path]);
      if (inputs[0]?.format === "folder")
        return yield* new InputError({ message: `${path} is a folder. Name a file in it.` });
      const file = path === undefined || !inputs[0] ? undefined : fileFields(inputs[0], given);
      if (name === "delegate_pdf" && file?.kind !== undefined)
        return yield* new InputError({ message: `${path} is not a PDF. Use delegate_file.` });

      const goal = `Do the task from the passages.${expected_output ? ` The answer should be: ${expected_output}` : ""}`;
      const thorough = needsEveryPassage(objective);
      const isWork = thorough || isRewrite(objective);
      // Of a file, a question or a summary makes claims about the source. Other tasks make something new of their context.
      const isAboutSource =
        path !== undefined ||
        (context !== undefined && (objective.includes("?") || asksForSummary({ task: objective, terms: [] })));
      const manner = isAboutSource && !isWork ? "report" : "work";
      const job = yield* jobOver(objective, inputs, explain({ manner, goal }), "an objective");
      const bytes = Math.max(
        OUTPUT_BYTES.least,
        Math.min(maxTokens * CHARS_PER_TOKEN, isWork ? Infinity : USUAL_REPLY_BYTES),
      );
      const present: Present<LocalWorkerReply> = (draft, { code, counters }) => {
        const mustSee = isWork && !draft.answer?.facts ? draft.passages.length + draft.beyond : undefined;
        return fitLocalWorkerReply(
          { ...draft, proseShare: isWork || !file ? WORK_PROSE_SHARE : undefined },
          { maxTokens, file, code, counters, mustSee },
          bytes,
        );
      };

      // The cache ignores the case and spacing of an objective, as Local Worker's does.
      const args = { ...given, objective: objective.toLowerCase().split(/\s+/).filter(Boolean).join(" "), thorough };
      const wait_seconds = thorough ? Math.min(THOROUGH_WAIT_SECONDS, config.timeout_seconds) : Infinity;
      return yield* runPipeline({ id, name, tool: "summarize_context", args, job }, record, present).pipe(
        Effect.provideService(Settings, {
          ...config,
          max_output_bytes: bytes,
          max_output_tokens: Math.max(maxTokens, config.max_output_tokens),
          wait_seconds,
        }),
      );
    }),
  );
