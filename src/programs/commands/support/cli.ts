import * as NodeRuntime from "@effect/platform-node/NodeRuntime";
import * as NodeServices from "@effect/platform-node/NodeServices";
import { Console, Effect, Layer, Logger, Option } from "effect";
import { CliError, Command, Flag } from "effect/cli";
import { commandLine } from "../../../domain/hooks/shell-words.ts";
import { version } from "../../../domain/version.ts";
import { namedConfigFile } from "../../../layers/node/config-files.ts";
import { settingsLayer } from "../../../layers/node/settings.ts";
import { CalledBy } from "../../../services/caller.ts";

export const optional = <A>(flag: Flag.Flag<A>, description: string) =>
  flag.pipe(Flag.withDescription(description), Flag.optional, Flag.map(Option.getOrUndefined));

export const config = optional(Flag.String("config"), "The config.toml to use");

/** What a command that we suggest needs after it, to use the configuration that this process was given. */
export const configFlag = (file: string | undefined) => {
  const named = namedConfigFile(file);
  if (named === undefined) return "";
  return ` ${commandLine(["--config", named], process.platform === "win32" ? "powershell" : "posix")}`;
};

export const toggle = (name: string, description: string) =>
  Flag.Boolean(name).pipe(Flag.withDescription(description), Flag.withDefault(false));

export const json = toggle("json", "Print JSON");

/** Gives a command its layers, on top of the settings that its `--config` names. */
export const withLayers = <A, E, R>(flags: { readonly config: string | undefined }, layers: Layer.Layer<A, E, R>) =>
  Effect.provide(Layer.provideMerge(layers, settingsLayer({ file: flags.config })));

/** Prints a report as JSON or for a person. */
export const report = <A>(flags: { readonly json: boolean }, value: A, forPerson: (value: A) => string) =>
  Console.log(flags.json ? JSON.stringify(value, null, 2) : forPerson(value));

export const failExit = Effect.sync(() => {
  process.exitCode = 1;
});

/** The `main` of a command's module. An expected failure prints its message and exits with 1. */
export const mainOf =
  <Name extends string, Input, Shared, E extends { readonly message: string }>(
    command: Command.Command<Name, Input, Shared, E, NodeServices.NodeServices>,
  ) =>
  (args: ReadonlyArray<string>) =>
    Command.runWith(command, { version })(args).pipe(
      Effect.catchIf(
        (error) => !CliError.isCliError(error),
        (error) => Effect.andThen(Console.error(error.message), failExit),
      ),
      Effect.provideService(CalledBy, "terminal"),
      Effect.provide(Layer.merge(NodeServices.layer, Layer.succeed(Logger.LogToStderr, true))),
      NodeRuntime.runMain,
    );
