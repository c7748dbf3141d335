import type { Live } from "../../domain/dashboard/live.ts";
import type { ModelsReport } from "../../domain/routing/models-report.ts";
import { useNow } from "./use-now.ts";
import { useReport } from "./use-report.ts";

/** A model can be pulled, or the backend stopped, without a word to the database. */
const RECHECK_MS = 10_000;

/** Asked for again after whatever can move a gate: the cap, a finished call or a review. */
export function useModels({ cap, calls }: Live, watched: boolean) {
  const period = Math.floor(useNow(watched ? RECHECK_MS : null) / RECHECK_MS);
  const outcomes = calls.map(({ id, state, review }) => [id, state, review]);
  return useReport<ModelsReport>("models", JSON.stringify([watched && period, cap, outcomes]));
}
