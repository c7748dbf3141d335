import { createReadStream, existsSync } from "node:fs";
import { resolve } from "node:path";
import { Console, Effect, Option, Result } from "effect";
import { Argument, Command, Flag } from "effect/cli";
import { ReportKind, ReportRequest } from "../../../domain/companion/request.ts";
import { decodeStrictly } from "../../../domain/input/decode.ts";
import { tooMuchInline } from "../../../domain/input/limits.ts";
import { readInlineText } from "../../../layers/node/inline-text.ts";
import { CompanionError } from "../../../services/companion.ts";
import { Settings } from "../../../services/settings.ts";
import { submit } from "../../companion/submit.ts";
import { optional } from "../support/cli.ts";
import { readingArguments, readingFlags } from "../support/tool-command.ts";
import { printReport, withCompanion } from "./action.ts";

const requestIn = Effect.fnUntraced(function* (file: string) {
  const refuse = (problem: string) => new CompanionError({ message: `Cannot use the request in ${file}: ${problem}` });
  const explain = (cause: unknown) => refuse((cause as Error).message);
  const text = yield* readInlineText(() => (file === "-" ? process.stdin : createReadStream(file)), {
    tooLarge: () => refuse(tooMuchInline("It")),
    unreadable: explain,
  });
  const given = yield* Effect.try({ try: (): unknown => JSON.parse(text), catch: explain });
  return yield* Effect.fromResult(Result.mapError(decodeStrictly(ReportRequest, given), refuse));
});

const flags = {
  kind: Argument.Literals("kind", ReportKind.literals).pipe(
    Argument.withDescription("usage, or a tool's name"),
    Argument.optional,
  ),
  task: optional(Flag.String("task"), "The objective of the analysis"),
  files: Flag.String("file").pipe(Flag.withDescription("A file to analyse; may be repeated"), Flag.atLeast(0)),
  range: optional(Flag.String("git-range"), "For review_diff"),
  since: optional(Flag.String("since"), "For usage, as in stats"),
  key: optional(Flag.String("key"), "Queue this task only once, however often it is submitted"),
  request: optional(
    Flag.String("request"),
    "JSON with task_key, tool, objective, content and arguments; - reads stdin",
  ),
  run: optional(Flag.String("run"), "The run that it belongs to; by default this project's"),
  ...readingFlags,
};

const requestOf = (given: Command.Command.Config.Infer<typeof flags>) => {
  const { task, files, range, since, key, request } = given;
  const tool = Option.getOrUndefined(given.kind);
  if (tool === undefined && request !== undefined) return requestIn(request);
  if (tool === undefined || request !== undefined) {
    return Effect.fail(
      new CompanionError({ message: `Pass either --request FILE or one of: ${ReportKind.literals.join(", ")}.` }),
    );
  }
  const { terms, ...reading } = readingArguments(given);
  const file_paths = files.map((file) => (existsSync(file) ? resolve(file) : file));
  return Effect.succeed<ReportRequest>({
    tool,
    ...(key && { task_key: key }),
    ...(task && { objective: task }),
    arguments: {
      ...reading,
      ...(terms.length > 0 && { terms }),
      ...(files.length > 0 && { file_paths }),
      ...(range && { git_range: range }),
      ...(since && { since }),
    },
  });
};

export const submitCommand = Command.make("submit", flags, (given) =>
  Effect.gen(function* () {
    const { report, isNew } = yield* submit(yield* requestOf(given), given.run);
    if (!isNew) yield* Console.error("That task was submitted before, so nothing new is queued.");
    yield* printReport(given)(report);
  }).pipe(
    Effect.updateService(Settings, (settings) => ({ ...settings, wait_seconds: Infinity })),
    withCompanion(given),
  ),
).pipe(Command.withDescription("Make a local analysis or the usage review, print it and queue it. Sends nothing."));
