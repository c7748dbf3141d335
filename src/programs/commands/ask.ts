import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { Effect } from "effect";
import { Argument, Command, Flag } from "effect/cli";
import { tooMuchInline } from "../../domain/input/limits.ts";
import { decodeText, isBinary } from "../../layers/node/decode.ts";
import { readInlineBytes } from "../../layers/node/inline-text.ts";
import { fileError } from "../../layers/node/file-source.ts";
import { NamedPaths } from "../../services/caller.ts";
import { InputError } from "../../services/fs.ts";
import { mainOf, optional, toggle } from "./support/cli.ts";
import { printCall, readingArguments, readingFlags } from "./support/tool-command.ts";

const SNIFFED_CHARS = 65_536;

const question = Argument.String("question").pipe(Argument.withDescription("Left out with --sql or --pages"));
const files = Argument.String("file").pipe(
  Argument.withDescription("Source, logs, diffs, PDFs, tables, documents or folders; - reads stdin"),
  Argument.atLeast(0),
);
const pages = optional(Flag.String("pages"), "Quote these pages or slides whole, as 28 or 3-5,9");
const thorough = toggle("thorough", "Have the model read every passage, not only the best");
const sql = optional(Flag.String("sql"), "One SELECT over the files; the first is the table t");

const logFlags = {
  since: optional(Flag.String("since"), "Read a log from this time on: 09:40, or a full timestamp"),
  until: optional(Flag.String("until"), "Read a log up to this time"),
  baseline: optional(Flag.String("baseline"), "A log of a good run to compare with"),
};

/** Piped text has no name to tell its format, so it is given one. */
const asPiped = Effect.fnUntraced(function* (content: string) {
  const { extensionFor, looksLikeBuild } = yield* Effect.promise(() => import("../../domain/logs/log-sorts.ts"));
  const [head, tail] = [content.slice(0, SNIFFED_CHARS), content.slice(-SNIFFED_CHARS / 16)];
  const extension = extensionFor(head) ?? (looksLikeBuild(head) || looksLikeBuild(tail) ? "log" : undefined);
  return extension ? { files: [{ path: `stdin.${extension}`, content }] } : { text: content };
});

/** A workbook or a database cannot travel as text, so it is a file for as long as the call lasts. */
const asFile = (bytes: Uint8Array) =>
  Effect.acquireRelease(
    Effect.try({
      try: () => {
        const folder = mkdtempSync(join(tmpdir(), "localagentbridge-"));
        writeFileSync(join(folder, "stdin"), bytes);
        return folder;
      },
      catch: fileError("stdin"),
    }),
    (folder) => Effect.sync(() => rmSync(folder, { recursive: true, force: true, maxRetries: 3 })),
  ).pipe(Effect.map((folder) => join(folder, "stdin")));

const stdin = readInlineBytes(() => process.stdin, {
  tooLarge: () => new InputError({ message: tooMuchInline("The text on stdin") }),
  unreadable: fileError("stdin"),
});

export const main = mainOf(
  Command.make(
    "ask",
    { question, files, pages, thorough, sql, ...logFlags, ...readingFlags },
    Effect.fnUntraced(function* (flags) {
      const isFile =
        (flags.sql ?? flags.pages) !== undefined &&
        (flags.files.length === 0 || flags.question === "-" || existsSync(flags.question));
      const named = isFile ? [flags.question, ...flags.files] : flags.files;
      const bytes = named.includes("-") ? yield* stdin : undefined;
      const saved = bytes && flags.sql !== undefined && isBinary(bytes) ? [yield* asFile(bytes)] : undefined;
      const piped = bytes && !saved ? yield* asPiped(decodeText(bytes)) : {};
      const baseline = flags.baseline && resolve(flags.baseline);
      // A person's path starts where they stand, which need not be the root.
      const file_paths = named
        .flatMap((file) => (file === "-" ? (saved ?? []) : file))
        .map((file) => (existsSync(file) ? resolve(file) : file));
      yield* printCall(flags, "summarize_context", {
        task: isFile ? undefined : flags.question,
        sql: flags.sql,
        ...piped,
        since: flags.since,
        until: flags.until,
        baseline,
        file_paths,
        pages: flags.pages,
        thorough: flags.thorough,
        ...readingArguments(flags),
      }).pipe(
        Effect.provideService(
          NamedPaths,
          [...file_paths, ...(baseline ? [baseline] : [])].map((file) => resolve(file)),
        ),
      );
    }, Effect.scoped),
  ).pipe(Command.withDescription("Ask a question of files, and get the passages that answer it.")),
);
