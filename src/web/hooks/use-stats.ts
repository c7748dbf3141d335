import type { StatsReport } from "../../domain/usage/stats.ts";
import { firstDayOf } from "../periods.ts";
import { useReport } from "./use-report.ts";

/** The report of the last `days` days, or of all time. The collector keeps Codex's figures fresh, so it asks for no scan. */
export const useStats = (days: number | null, revision: string) =>
  useReport<StatsReport>(`stats?scan=false${days ? `&since=${firstDayOf(days, new Date())}` : ""}`, revision);
