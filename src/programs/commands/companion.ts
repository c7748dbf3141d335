import { createReadStream, existsSync } from "node:fs";
import { basename, resolve } from "node:path";
import { Console, Effect, Layer, Option, Result } from "effect";
import { Argument, Command, Flag } from "effect/cli";
import { type Report, shortId } from "../../domain/companion/queue-records.ts";
import { ReportKind, ReportRequest } from "../../domain/companion/report-request.ts";
import { decodeStrictly } from "../../domain/input/strict-decoding.ts";
import { tooMuchInline } from "../../domain/input/limits.ts";
import { Review } from "../../domain/routing/vocabulary.ts";
import { reportFilesLayer, reportQueueLayer } from "../../layers/companion/report-queue.ts";
import { reviewerLayer } from "../../layers/companion/reviewer.ts";
import { readInlineText } from "../../layers/node/inline-text.ts";
import { usageLayer } from "../../layers/usage/usage.ts";
import { CompanionError } from "../../services/companion.ts";
import { OllamaService } from "../../services/ollama.ts";
import { Settings } from "../../services/settings.ts";
import { detailsText, queueStatus, reportDetails, statusText } from "../companion/queue-status.ts";
import { cancel, createRun, decide, finalize, findReport, reconcile } from "../companion/reports.ts";
import { optIn, optOut, pause, resume, selectModel, shutdown, sendQueued } from "../companion/sender.ts";
import { submit } from "../companion/submit.ts";
import { byteSize, columns } from "../reports/layout.ts";
import { config, failExit, json, mainOf, optional, report, toggle, withLayers } from "./support/cli.ts";
import { toolsLayer } from "./support/layers.ts";
import { readingArguments, readingFlags } from "./support/tool-command.ts";

const companionLayer = Layer.provideMerge(
  Layer.mergeAll(reportQueueLayer, reportFilesLayer, reviewerLayer, usageLayer),
  toolsLayer,
);

const withCompanion = (flags: { readonly config: string | undefined }) => withLayers(flags, companionLayer);

const id = Argument.String("report").pipe(Argument.withDescription("A report's id, or its first characters"));

const printReport = (flags: { readonly json: boolean }) => (stored: Report) =>
  Effect.flatMap(reportDetails(stored), (details) => report(flags, details, detailsText));

const requestIn = Effect.fnUntraced(function* (file: string) {
  const refuse = (problem: string, cause?: unknown) =>
    new CompanionError({ message: `Cannot use the request in ${file}: ${problem}`, cause });
  const explain = (cause: unknown) => refuse((cause as Error).message, cause);
  const text = yield* readInlineText(() => (file === "-" ? process.stdin : createReadStream(file)), {
    tooLarge: () => refuse(tooMuchInline("It")),
    unreadable: explain,
  });
  const given = yield* Effect.try({ try: (): unknown => JSON.parse(text), catch: explain });
  return yield* Effect.fromResult(Result.mapError(decodeStrictly(ReportRequest, given), refuse));
});

const submitFlags = {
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

const requestOf = (given: Command.Command.Config.Infer<typeof submitFlags>) => {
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

const submitCommand = Command.make("submit", submitFlags, (given) =>
  Effect.gen(function* () {
    const { report, isNew } = yield* submit(yield* requestOf(given), given.run);
    if (!isNew) yield* Console.error("That task was submitted before, so nothing new is queued.");
    yield* printReport(given)(report);
  }).pipe(
    Effect.updateService(Settings, (settings) => ({ ...settings, wait_seconds: Infinity })),
    withCompanion(given),
  ),
).pipe(Command.withDescription("Make a local analysis or the usage review, print it and queue it. Sends nothing."));

const tell = ({ id, status, decision }: Report) => Console.log(`Report ${shortId(id)} is ${decision ?? status}.`);

const as = optional(Flag.Literals("as", ["delivered", "queued"]), "Your own finding, in place of Codex's record");
const outcome = Flag.Literals("outcome", Review.literals).pipe(Flag.withDescription("Your judgement of the report"));
const validation = optional(Flag.String("validation"), "How you checked it");
const run = optional(Flag.String("run"), "The run to close; by default this project's");

const reportCommands = [
  Command.make("show", { id, config, json }, (flags) =>
    Effect.flatMap(findReport(flags.id), printReport(flags)).pipe(withCompanion(flags)),
  ).pipe(Command.withDescription("A report's exact text, and Codex's answer.")),

  Command.make("cancel", { id, config }, (flags) =>
    Effect.flatMap(cancel(flags.id), tell).pipe(withCompanion(flags)),
  ).pipe(Command.withDescription("Take a report out of the queue and delete its text.")),

  Command.make("reconcile", { id, as, config, json }, (flags) =>
    Effect.flatMap(reconcile(flags.id, flags.as), printReport(flags)).pipe(withCompanion(flags)),
  ).pipe(Command.withDescription("Settle an uncertain delivery by looking in Codex's record of the thread.")),

  Command.make("decide", { id, outcome, validation, config }, (flags) =>
    Effect.flatMap(decide(flags.id, flags.outcome, flags.validation), tell).pipe(withCompanion(flags)),
  ).pipe(Command.withDescription("Accept, correct or reject a delivered report. Routing learns from it.")),

  Command.make("create", { config, json }, (flags) =>
    createRun.pipe(
      Effect.flatMap((made) =>
        report(flags, made, ({ id, head }) => `Run ${shortId(id)} is pinned to ${shortId(head)}.`),
      ),
      withCompanion(flags),
    ),
  ).pipe(Command.withDescription("Open a run: this project's reports are held back if its HEAD moves.")),

  Command.make("finalize", { run, config }, (flags) =>
    finalize(flags.run).pipe(
      Effect.flatMap((closed) =>
        Console.log(
          closed
            ? `Run ${shortId(closed.id)} is closed, and its texts are deleted.`
            : "The texts of the reports outside any run are deleted.",
        ),
      ),
      withCompanion(flags),
    ),
  ).pipe(Command.withDescription("Close a run whose reports are all decided or cancelled, and delete their texts.")),
] as const;

const printStatus = (flags: { readonly config: string | undefined; readonly json: boolean }) =>
  Effect.flatMap(queueStatus, (status) => report(flags, status, statusText)).pipe(withCompanion(flags));

const initFlags = {
  exe: optional(Flag.String("codex-exe"), "The Codex program; by default codex on the PATH"),
  newThread: toggle("new-thread", "Leave the saved thread and begin another"),
  off: toggle("off", "Opt out again"),
  config,
};

const initReview = Command.make("init-review", initFlags, (flags) =>
  Effect.gen(function* () {
    if (flags.off) return yield* Effect.andThen(optOut, Console.log("The companion is off."));
    const exe = flags.exe && (basename(flags.exe) === flags.exe ? flags.exe : resolve(flags.exe));
    const version = yield* optIn(exe, flags.newThread);
    yield* Console.log(
      `The companion is on, with ${version}. Each report that start sends is a turn on your Codex account.`,
    );
  }).pipe(withCompanion(flags)),
).pipe(Command.withDescription("Opt in to sending reports to one dedicated Codex thread."));

const watch = toggle("watch", "Keep running: wait out quota and network errors, and send new reports as they come");

const start = Command.make("start", { watch, config }, (flags) =>
  Effect.gen(function* () {
    yield* sendQueued(flags);
    const status = yield* queueStatus;
    yield* Console.log(statusText(status));
    if (!flags.watch && status.reports.some((each) => each.open && each.status !== "delivered")) yield* failExit;
  }).pipe(withCompanion(flags)),
).pipe(
  Command.withDescription("Send the queued reports and print the answers. Exits with 1 if any is left undelivered."),
);

const model = Argument.String("model").pipe(Argument.withDescription("An installed model, or auto"));

const controls = [
  Command.make("status", { config, json }, printStatus).pipe(
    Command.withAlias("list"),
    Command.withDescription("The thread, the runs and the queue."),
  ),

  Command.make("pause", { config }, (flags) =>
    Effect.andThen(pause, Console.log("Paused. A report that is being sent will finish.")).pipe(withCompanion(flags)),
  ).pipe(Command.withDescription("Send nothing until resume.")),

  Command.make("resume", { config }, (flags) =>
    Effect.andThen(resume, Console.log("Resumed.")).pipe(withCompanion(flags)),
  ).pipe(Command.withDescription("End a pause, a sign-in block or a wait.")),

  Command.make("shutdown", { config }, (flags) =>
    shutdown.pipe(
      Effect.flatMap((running) =>
        Console.log(running ? "Sending will stop after the current report." : "No companion is running."),
      ),
      withCompanion(flags),
    ),
  ).pipe(Command.withDescription("Stop a running start --watch. The queue is kept.")),

  Command.make("inventory", { config, json }, (flags) =>
    OllamaService.use((backend) => backend.installed).pipe(
      Effect.flatMap((installed) =>
        report(flags, installed, (all) =>
          columns([
            ["model", "size"],
            ...all.map(({ name, bytes }) => [name, bytes === undefined ? "" : byteSize(bytes)]),
          ]),
        ),
      ),
      withCompanion(flags),
    ),
  ).pipe(Command.withDescription("The installed models that select can name.")),

  Command.make("select", { model, config }, (flags) =>
    Effect.andThen(
      selectModel(flags.model === "auto" ? null : flags.model),
      Console.log(`Local model: ${flags.model}`),
    ).pipe(withCompanion(flags)),
  ).pipe(Command.withDescription("Choose the local model that writes reports.")),
] as const;

const companion = Command.make("companion", { config, json }, printStatus).pipe(
  Command.withDescription("Send read-only reports to a dedicated Codex thread. With no action, show the queue."),
  Command.withSubcommands([initReview, submitCommand, start, ...controls, ...reportCommands]),
);

/** The dispatcher puts `--config` first, where it would be the bare command's and not the action's. */
const configLast = (args: ReadonlyArray<string>) => {
  const count = args[0] === "--config" ? 2 : Number(args[0]?.startsWith("--config=") ?? false);
  return [...args.slice(count), ...args.slice(0, count)];
};

export const main = (args: ReadonlyArray<string>) => mainOf(companion)(configLast(args));
