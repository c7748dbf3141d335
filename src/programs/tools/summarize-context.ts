import { Effect, Schema } from "effect";
import { withLogArguments, withLogsKnown } from "../logs/log-arguments.ts";
import { explain } from "../pipeline/explain.ts";
import { checkFileCount, common, inputsOf, jobOver, readingTool, Text, Texts, Toggle } from "./reading-tool.ts";
import { formatOf } from "../../domain/text/formats.ts";
import { InputError } from "../../services/fs.ts";
import { withSql } from "../tables/sql-job.ts";
import { inlineSource } from "../readers/sources.ts";

const ask = explain({ manner: "point" });

export const summarizeContext = readingTool({
  name: "summarize_context",
  description: "Answers a question on documents, tables, service logs or a folder of them.",
  input: Schema.Struct({
    task: Text,
    sql: Text,
    text: Text,
    files: Schema.optionalKey(Schema.Array(Schema.Struct({ path: Schema.String, content: Schema.String }))),
    file_paths: Texts,
    pages: Text,
    since: Text,
    until: Text,
    baseline: Text,
    thorough: Toggle,
    ...common,
  }),
  job: Effect.fnUntraced(function* ({ task, sql, text, files = [], file_paths, pages, ...args }) {
    yield* checkFileCount("files", files);
    const given = files.map(({ path, content }) => ({ source: inlineSource(content, path), format: formatOf(path) }));
    const named = [...given, ...(yield* inputsOf(text, file_paths))];
    const missing = "text, files or file_paths";
    if (sql?.trim()) return yield* withSql(yield* jobOver(task ?? "", named, ask, missing), sql, args);
    if (pages !== undefined) {
      const other = named.find(({ format }) => format !== "document");
      if (other)
        return yield* new InputError({
          message: `${other.source.path ?? "The text"} has no pages. Leave out \`pages\`.`,
        });
      return yield* jobOver(task ?? "", named, ask, missing);
    }
    if (task === undefined) return yield* new InputError({ message: "Pass task, or sql for a table." });
    return yield* withLogArguments(yield* jobOver(task, yield* withLogsKnown(named, args), ask, missing), args);
  }),
});
