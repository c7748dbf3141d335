import { basename } from "node:path";
import { Effect, Stream } from "effect";
import type { Origin } from "../../domain/tables/reply/evidence.ts";
import type { Run } from "../../domain/tables/plan/head-start.ts";
import { TableError } from "../../domain/tables/row.ts";
import { type Pass, type Scan, type Syntax } from "../../domain/tables/scan.ts";
import { extensionOf } from "../../domain/text/formats.ts";
import { Progress } from "../../services/caller.ts";
import { InputError, type Source } from "../../services/fs.ts";
import { LeanHeap } from "../../services/lean-heap.ts";
import { Workbooks } from "../../services/workbooks.ts";
import type { Read } from "../pipeline/job.ts";

/** A file that is a table, or one sheet of a workbook. */
export interface Table {
  readonly path: string | undefined;
  readonly sheet: string | undefined;
  readonly hidden?: boolean;
  readonly syntax: Syntax;
  readonly text: Stream.Stream<string, InputError>;
}

export interface ScannedTable extends Table {
  readonly scan: Scan;
  /** A plan that was run in the same pass. */
  readonly ran?: Run | undefined;
}

/** The thread is given back after this much, so that other calls are answered meanwhile. */
const STEP_CHARS = 65_536;
/** Until its code is compiled, a pass is many times slower. */
const [FIRST_STEPS, FIRST_STEP_CHARS] = [32, 8192];
const LONG_PASS_STEPS = 96;
const STEPS_PER_REPORT = 256;

export const originOf = ({ path, sheet }: Table): Origin => ({ path, symbol: sheet });

export const titleOf = ({ path = "", sheet = "" }: Table) => `${basename(path)} ${sheet}`;

export const tablesOf = (source: Source): Read<ReadonlyArray<Table>> => {
  const { path, text } = source;
  const extension = extensionOf(path ?? "");
  if (!extension.startsWith("xls")) {
    return Effect.succeed([
      { path, text, sheet: undefined, syntax: extension.includes("json") ? "json_lines" : "delimited" },
    ]);
  }
  return Workbooks.use((workbooks) => workbooks.sheets(source)).pipe(
    Effect.map((sheets) => sheets.map(({ name, ...sheet }) => ({ ...sheet, path, sheet: name, syntax: "sheet" }))),
  );
};

/** Turns the domain's refusals into errors, and leaves a bug a defect. */
const refusing = <A>({ path }: Table, run: () => A) =>
  Effect.suspend(() => {
    try {
      return Effect.succeed(run());
    } catch (error) {
      return error instanceof TableError
        ? Effect.fail(new InputError({ message: `${path}: ${error.message}` }))
        : Effect.die(error);
    }
  });

export const runPass = Effect.fnUntraced(function* <A>(table: Table, start: () => Pass<A>) {
  const report = yield* Progress;
  const pass = yield* refusing(table, start);
  let [steps, chars] = [0, 0];
  const feed = Effect.fnUntraced(function* (chunk: string) {
    for (let at = 0; at < chunk.length;) {
      if (steps++ > 0) yield* Effect.yieldNow;
      const piece = chunk.slice(at, (at += steps < FIRST_STEPS ? FIRST_STEP_CHARS : STEP_CHARS));
      yield* refusing(table, () => pass.push(piece));
      chars += piece.length;
      if (steps === LONG_PASS_STEPS) yield* yield* LeanHeap;
      if (steps % STEPS_PER_REPORT === 0) yield* report(`Read ${Math.round(chars / 1e6)} MB of ${table.path}`);
    }
  });
  yield* Stream.runForEach(table.text, feed);
  // The end of a pass reads every counted cell, so it is a step of its own.
  const pause = steps > 1 ? Effect.yieldNow : Effect.void;
  yield* pause;
  return yield* Effect.tap(
    refusing(table, () => pass.finish()),
    pause,
  );
}, Effect.scoped);
