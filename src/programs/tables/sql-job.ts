import { Effect } from "effect";
import { InputError } from "../../services/fs.ts";
import type { Job } from "../pipeline/job.ts";

/** Other ways to choose a part of the input, which a query has no use for. */
const SELECTORS = ["since", "until", "baseline", "pages"];

/** With `sql`, every input is read as a table, whatever its format. */
export const withSql = Effect.fnUntraced(function* (job: Job, sql: string, args: object) {
  const other = SELECTORS.find((name) => name in args);
  if (other)
    return yield* new InputError({ message: `${other} does not go with sql. Put the condition in its WHERE.` });
  const folder = job.inputs.find(({ format }) => format === "folder");
  if (folder) return yield* new InputError({ message: `${folder.source.path} is a folder. With sql, name each file.` });
  const { readBySql } = yield* Effect.promise(() => import("./table-reader.ts"));
  const sources = job.inputs.map(({ source }) => source);
  return { ...job, read: (query) => readBySql(sources, sql, query) } satisfies Job;
});
