import { stringify } from "smol-toml";
import type { InstalledModel } from "../model/installed.ts";
import type { Reply } from "../reply/reply.ts";
import { GIB } from "../routing/candidates.ts";
import { Role } from "../routing/vocabulary.ts";
import type { Case } from "./cases.ts";

export interface Scored {
  readonly tool: string;
  readonly seconds: number;
  /** The status of the model's attempt; null if none was made. */
  readonly attempt: string | null;
  readonly evidence: boolean;
  /** `none` when the reply states nothing, which costs the agent less than a wrong statement. */
  readonly answer: "right" | "wrong" | "none";
  readonly said: string;
}

const NOT_JSON = new Set(["invalid_json", "truncated", "empty", "backend_error", "timeout", "overflow"]);
/** As the quality gate's default: a model that is right less often is not worth its time. */
const USEFUL_RATE = 0.25;

export const scoreCase = (item: Case, reply: Reply, seconds: number): Scored => {
  const verdict = reply.verdict !== undefined && reply.verdict !== "uncertain" && `verdict: ${reply.verdict}`;
  const said = [verdict, reply.answer, ...(reply.findings ?? []).map(({ claim }) => claim)].filter(Boolean).join("\n");
  return {
    tool: item.tool,
    seconds,
    attempt: reply._routing?.attempts?.[0]?.status ?? null,
    evidence: (reply.evidence ?? []).some(({ text = "" }) => item.evidence.test(text)),
    answer: said === "" ? "none" : item.answer.test(said) ? "right" : "wrong",
    said,
  };
};

const suggestedEntry = (model: InstalledModel, rightRate: number) => ({
  name: model.name,
  ...(model.parametersB && { total_parameters_b: Number(model.parametersB.toPrecision(3)) }),
  ...(model.bytes && { weight_gb: Number((model.bytes / GIB).toPrecision(3)) }),
  roles: Role.literals,
  strength: Math.max(1, Math.round(rightRate * 10)),
  ...(rightRate < USEFUL_RATE && {
    enabled: false,
    disabled_reason: `right in ${Math.round(rightRate * 100)} % of the benchmark`,
  }),
});

/** One row of the comparison. The first case found the model unloaded. */
export const summarizeRun = (
  model: InstalledModel | undefined,
  scored: ReadonlyArray<Scored>,
  allocationBytes: number | undefined,
) => {
  const count = (holds: (each: Scored) => boolean) => scored.filter(holds).length;
  const right = count(({ answer }) => answer === "right");
  const warm = scored
    .slice(1)
    .map(({ seconds }) => seconds)
    .toSorted((a, b) => a - b);
  return {
    model: model?.name ?? null,
    cases: scored.length,
    evidence_found: count(({ evidence }) => evidence),
    right,
    wrong: count(({ answer }) => answer === "wrong"),
    attempts: count(({ attempt }) => attempt !== null),
    valid_json: count(({ attempt }) => attempt !== null && !NOT_JSON.has(attempt)),
    cold_seconds: scored[0]?.seconds ?? null,
    warm_median_seconds: warm[warm.length >> 1] ?? null,
    allocation_bytes: allocationBytes ?? null,
    suggested_entry: model ? stringify({ model_registry: [suggestedEntry(model, right / scored.length)] }) : null,
    results: scored,
  };
};

export type PairedRow = ReturnType<typeof summarizeRun>;
