import { basename, resolve } from "node:path";
import { Console, Effect } from "effect";
import { Argument, Command, Flag } from "effect/cli";
import { OllamaService } from "../../services/ollama.ts";
import { optIn, optOut, pause, resume, selectModel, shutdown } from "../companion/controls.ts";
import { queueStatus, statusText } from "../companion/status.ts";
import { work } from "../companion/worker.ts";
import { byteSize, columns } from "../reports/layout.ts";
import { config, failExit, json, mainOf, report, toggle, optional } from "./support/cli.ts";
import { withCompanion } from "./companion/action.ts";
import { reportCommands } from "./companion/reports.ts";
import { submitCommand } from "./companion/submit.ts";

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
    yield* work(flags);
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
        Console.log(running ? "The worker will stop after its report." : "No worker is running."),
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
