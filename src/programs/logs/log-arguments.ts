// The arguments of the reading tools that only a log can answer.
import { Effect } from "effect";
import type { Window } from "../../domain/logs/log-time.ts";
import { extensionOf } from "../../domain/text/formats.ts";
import { Fs, InputError } from "../../services/fs.ts";
import type { Input, Job } from "../pipeline/job.ts";
import { headOf } from "../readers/sources.ts";

export interface LogArguments extends Window {
  readonly baseline?: string | undefined;
}

const areGiven = ({ since, until, baseline }: LogArguments) => (since ?? until ?? baseline) !== undefined;

/** The inputs, with those as logs that are logs under another name, such as `syslog` or `events.jsonl`. */
export const withLogsKnown = (inputs: ReadonlyArray<Input>, args: LogArguments) =>
  Effect.forEach(
    inputs,
    Effect.fnUntraced(function* (input): Effect.fn.Return<Input, InputError> {
      const { source, format } = input;
      if (format === "log" || format === "folder") return input;
      const mayBeLog = format === "text" || ["jsonl", "ndjson", "json"].includes(extensionOf(source.path ?? ""));
      if (!mayBeLog && areGiven(args))
        return yield* new InputError({
          message: `since, until and baseline are for logs, and ${source.path} is not one.`,
        });
      if (!mayBeLog) return input;
      const { extensionFor } = yield* Effect.promise(() => import("../../domain/logs/log-sorts.ts"));
      return areGiven(args) || extensionFor(yield* headOf(source)) === "log" ? { source, format: "log" } : input;
    }),
  );

export const withLogArguments = Effect.fnUntraced(function* (job: Job, args: LogArguments) {
  if (!areGiven(args)) return job;
  const { since, until } = args;
  const window = (since ?? until) === undefined ? undefined : { since, until };
  const good = args.baseline === undefined ? undefined : yield* (yield* Fs).open(args.baseline);
  return {
    ...job,
    inputs: good ? [...job.inputs, { source: good, format: "log" }] : job.inputs,
    read: Effect.fnUntraced(function* (query) {
      const { contentsOf } = yield* Effect.promise(() => import("./log-reader.ts"));
      return yield* job.read({ ...query, window, baseline: good && (yield* contentsOf(good)) });
    }),
  } satisfies Job;
});
