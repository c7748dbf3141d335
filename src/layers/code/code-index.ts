// The services that the code thread provides. It starts on first use and keeps what it knows between calls.
import { Context, Effect, Layer } from "effect";
import { CodeIndex } from "../../services/code-index.ts";
import { InputError, type Place } from "../../services/fs.ts";
import { Outliner } from "../../services/outliner.ts";
import { Settings } from "../../services/settings.ts";
import { ask } from "../threads/ask.ts";
import type { InputOf } from "../threads/connect.ts";
import { type CodeJobs, takeCodeThread } from "./thread.ts";

export const codeLayer = Layer.effectContext(
  Effect.gen(function* () {
    const { cache_dir, search } = yield* Settings;
    const thread = yield* Effect.acquireRelease(Effect.sync(takeCodeThread), ({ stop }) =>
      Effect.sync(() => void stop()),
    );
    const run = <Name extends keyof CodeJobs>(name: Name, input: InputOf<CodeJobs[Name]>) =>
      ask(thread, name, input).pipe(
        Effect.catchTag("WorkerCrashed", Effect.die),
        Effect.mapError((cause) => new InputError({ message: cause.message, cause })),
      );
    const targetOf = ({ root, absolute }: Place) => ({ root, scope: absolute, cache_dir, search });

    return Context.make(CodeIndex, {
      files: (place) => (place.kind === "file" ? Effect.succeed([place.absolute]) : run("files", targetOf(place))),
      search: (place, query, lookup = {}) => run("search", { target: targetOf(place), query, lookup }),
      installed: (place, name) => run("installed", { target: targetOf(place), name }),
    }).pipe(
      Context.add(Outliner, {
        outline: (path, text) => Effect.catchCause(run("outline", { path, text }), () => Effect.succeed([])),
        syntax: (path, text) => Effect.catchCause(run("syntax", { path, text }), () => Effect.succeed({ outline: [] })),
        digest: (files, query) => run("digest", { files, query }),
      }),
    );
  }),
);
