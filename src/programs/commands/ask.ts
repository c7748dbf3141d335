import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { Effect } from "effect";
import { Argument, Command } from "effect/cli";
import { tooMuchInline } from "../../domain/input/limits.ts";
import { readInlineText } from "../../layers/node/inline-text.ts";
import { fileError } from "../../layers/node/file-source.ts";
import { NamedPaths } from "../../services/caller.ts";
import { InputError } from "../../services/fs.ts";
import { mainOf, toggle } from "./support/cli.ts";
import { printCall, readingArguments, readingFlags } from "./support/tool-command.ts";

const question = Argument.String("question");
const files = Argument.String("file").pipe(
  Argument.withDescription("Source, logs, diffs, PDFs, tables, documents or folders; - reads stdin"),
  Argument.atLeast(1),
);
const thorough = toggle("thorough", "Have the model read every passage, not only the best");

const stdin = readInlineText(() => process.stdin, {
  tooLarge: () => new InputError({ message: tooMuchInline("The text on stdin") }),
  unreadable: fileError("stdin"),
});

export const main = mainOf(
  Command.make(
    "ask",
    { question, files, thorough, ...readingFlags },
    Effect.fnUntraced(function* (flags) {
      const text = flags.files.includes("-") ? yield* stdin : undefined;
      // A person's path starts where they stand, which need not be the root.
      const file_paths = flags.files
        .filter((file) => file !== "-")
        .map((file) => (existsSync(file) ? resolve(file) : file));
      yield* printCall(flags, "summarize_context", {
        task: flags.question,
        text,
        file_paths,
        thorough: flags.thorough,
        ...readingArguments(flags),
      }).pipe(
        Effect.provideService(
          NamedPaths,
          file_paths.map((file) => resolve(file)),
        ),
      );
    }),
  ).pipe(Command.withDescription("Ask a question of files, and get the passages that answer it.")),
);
