import { Equal } from "effect";
import type { Column } from "../profile/column.ts";
import { profiler } from "../profile/profile.ts";
import { type Row, type Shape, TableError } from "../row.ts";
import { executor, type Outcome } from "./execute.ts";
import type { Plan } from "./plan.ts";

export interface Run {
  readonly plan: Plan;
  readonly outcome: Outcome;
}

const formatsOf = (columns: ReadonlyArray<Column>) =>
  columns.toSorted((a, b) => a.index - b.index).map(({ name, format }) => ({ name, format }));

/**
 * Makes a table's profile, and meanwhile runs a plan on its columns as its first rows show them. The run counts only
 * if the whole table bears that out; a run that fails is left for a second pass to explain.
 */
export const profilerWithPlan = (previewed: ReadonlyArray<Column>, plan: Plan) => {
  const profiles = profiler();
  let run: ReturnType<typeof executor> | undefined;
  const giveUp = (error: unknown) => {
    if (!(error instanceof TableError)) throw error;
    run = undefined;
  };
  try {
    run = executor(previewed, plan);
  } catch (error) {
    giveUp(error);
  }

  return {
    row(row: Row) {
      profiles.row(row);
      try {
        run?.row(row);
      } catch (error) {
        giveUp(error);
      }
    },
    finish(shape: Shape) {
      const profile = profiles.finish(shape);
      const outcome = Equal.equals(formatsOf(profile.columns), formatsOf(previewed)) ? run?.finish() : undefined;
      // A filter that no row passes lists the column's values, of which the first rows have only some.
      const ran: Run | undefined = outcome?.unmatched.length === 0 ? { plan, outcome } : undefined;
      return { profile, ran };
    },
  };
};
