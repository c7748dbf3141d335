import { once } from "node:events";
import { createReadStream, globSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { spawn } from "cross-spawn";
import { Effect, Layer, Schema, Stream } from "effect";
import { afterLine, execArguments, featureSwitches, type Turn } from "../../domain/companion/delivery.ts";
import { type Trace, traceLine } from "../../domain/companion/messages.ts";
import type { Config } from "../../domain/config/config.ts";
import { CompanionError, type Message, Reviewer } from "../../services/companion.ts";
import { Settings } from "../../services/settings.ts";
import { companionFolder } from "./report-queue.ts";

const TURN_LIMIT = "15 minutes";
const QUESTION_LIMIT = "1 minute";

const Servers = Schema.fromJsonString(Schema.Array(Schema.Struct({ name: Schema.String })));

const linesOf = (input: Readable) =>
  Stream.fromAsyncIterable(createInterface({ input, crlfDelay: Infinity }), (cause) => String(cause));

/** Codex works in an empty folder of ours, so that no project's settings or instructions reach the thread. */
const start = Effect.fnUntraced(function* (config: Config, codex: string, args: ReadonlyArray<string>, input = "") {
  const cwd = companionFolder(config.data_dir, "workspace");
  const cannotRun = (cause: unknown) =>
    new CompanionError({
      message: `Cannot run ${codex}: ${(cause as Error).message}. Name it with init-review --codex-exe.`,
      cause,
    });
  const launch = async () => {
    mkdirSync(cwd, { recursive: true, mode: 0o700 });
    const child = spawn(codex, args, {
      cwd,
      env: { ...process.env, CODEX_HOME: config.codex_home },
      windowsHide: true,
    });
    await once(child, "spawn");
    return child;
  };
  const child = yield* Effect.acquireRelease(Effect.tryPromise({ try: launch, catch: cannotRun }), (child) =>
    Effect.sync(() => child.kill()),
  );
  const closed = new Promise<number | null>((resolve) => child.on("close", resolve).on("error", () => resolve(1)));
  const stderr = text(child.stderr).catch(() => "");
  child.stdin.on("error", () => {}).end(input);
  const ended = Effect.promise(async () => ({ exitCode: await closed, stderr: await stderr }));
  return { lines: Stream.ignore(linesOf(child.stdout)), ended };
});

const ask = (config: Config, codex: string, args: ReadonlyArray<string>) =>
  Effect.gen(function* () {
    const { lines, ended } = yield* start(config, codex, args);
    const output = (yield* Stream.runCollect(lines)).join("\n");
    const { exitCode, stderr } = yield* ended;
    if (exitCode === 0) return output;
    return yield* new CompanionError({
      message: `${codex} ${args.slice(0, 2).join(" ")} failed: ${stderr.trim().slice(-400)}`,
    });
  }).pipe(
    Effect.scoped,
    Effect.timeoutOrElse({
      duration: QUESTION_LIMIT,
      orElse: () => Effect.fail(new CompanionError({ message: `${codex} did not answer in ${QUESTION_LIMIT}.` })),
    }),
  );

const send = Effect.fnUntraced(function* (config: Config, { codex, thread, text, onThread }: Message) {
  const switches = featureSwitches(yield* ask(config, codex, ["features", "list"]));
  const listing = yield* ask(config, codex, ["mcp", "list", "--json", ...switches]);
  const servers = yield* Effect.mapError(
    Schema.decodeEffect(Servers)(listing),
    (cause) =>
      new CompanionError({
        message: "Codex's list of MCP servers cannot be read, so they cannot be switched off.",
        cause,
      }),
  );
  const args = execArguments(
    thread,
    switches,
    servers.map(({ name }) => name),
  );
  const { lines, ended } = yield* start(config, codex, args, text);
  let turn: Turn = {};
  const follow = Stream.runForEach(lines, (line) => {
    const known = turn.thread;
    turn = afterLine(turn, line);
    return turn.thread === undefined || turn.thread === known ? Effect.void : onThread(turn.thread);
  });
  const exit = yield* Effect.timeoutOrElse(Effect.andThen(follow, ended), {
    duration: TURN_LIMIT,
    orElse: () => Effect.succeed({ exitCode: null, stderr: "" }),
  });
  return { ...turn, ...exit };
}, Effect.scoped);

const trace = ({ codex_home: cwd }: Config, thread: string, id: string) =>
  Effect.gen(function* () {
    const files = yield* Effect.try(() => globSync("{sessions,archived_sessions}/**/rollout-*.jsonl", { cwd }));
    const rollout = files.find((file) => file.endsWith(`-${thread}.jsonl`));
    if (rollout === undefined) return undefined;
    const lines = linesOf(createReadStream(join(cwd, rollout)));
    return yield* Stream.runFold(lines, (): Trace => ({ arrived: false }), traceLine(id));
  }).pipe(Effect.orElseSucceed(() => undefined));

export const reviewerLayer = Layer.effect(
  Reviewer,
  Settings.useSync((config) =>
    Reviewer.of({
      version: (codex) => ask(config, codex, ["--version"]),
      send: (message) => send(config, message),
      trace: (thread, id) => trace(config, thread, id),
    }),
  ),
);
