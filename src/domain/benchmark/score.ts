import { Array as Arr, Predicate, Result, Schema } from "effect";
import { stringify } from "smol-toml";
import type { InstalledModel } from "../model/installed.ts";
import type { Reply } from "../reply/reply.ts";
import { GIB } from "../routing/candidates.ts";
import { Kind, KIND_OF_FORMAT, missOf } from "../routing/measure.ts";
import { Role, RoutedTool } from "../routing/vocabulary.ts";
import { formatOf } from "../text/formats.ts";

/** A call with a known answer. */
export interface Case {
  readonly tool: RoutedTool;
  readonly args: { readonly file_paths?: ReadonlyArray<string>; readonly [other: string]: unknown };
  /** In the quoted evidence, when the lines that settle the question are there. */
  readonly evidence?: RegExp | undefined;
  /** In what the model says, when that is right. Null when the input holds no answer. */
  readonly answer: RegExp | null;
}

const isPattern = (source: string) => Result.isSuccess(Result.try(() => new RegExp(source)));
const Pattern = Schema.String.check(Schema.makeFilter((source) => isPattern(source) || "a regular expression"));

/** One line of the file that `--cases` names. */
export const CaseLine = Schema.Struct({
  tool: RoutedTool,
  args: Schema.StructWithRest(Schema.Struct({ file_paths: Schema.optionalKey(Schema.Array(Schema.String)) }), [
    Schema.Record(Schema.String, Schema.Unknown),
  ]),
  evidence: Schema.optionalKey(Pattern),
  answer: Schema.NullOr(Pattern),
});

export const caseOf = ({ tool, args, evidence, answer }: typeof CaseLine.Type): Case => ({
  tool,
  args,
  evidence: evidence === undefined ? undefined : new RegExp(evidence, "i"),
  answer: answer === null ? null : new RegExp(answer, "i"),
});

export interface Scored {
  readonly tool: string;
  readonly kind: Kind | undefined;
  readonly seconds: number;
  /** Of prompts and output together. */
  readonly tokens: number;
  /** The status of the model's attempt; null if none was made. */
  readonly attempt: string | null;
  /** Null for a case that names no evidence. */
  readonly evidence: boolean | null;
  readonly isAnswerable: boolean;
  /** `none` when the model states nothing, which costs the agent less than a wrong statement. */
  readonly answer: "right" | "wrong" | "invented" | "none";
  readonly said: string;
}

const NOT_JSON = new Set(["invalid_json", "truncated", "empty", "backend_error", "timeout", "overflow"]);
/** As the quality gate's default: a model that is right less often is not worth its time. */
const USEFUL_RATE = 0.25;

const KIND_OF_TOOL: Partial<Record<RoutedTool, Kind>> = {
  analyze_code: "code",
  analyze_test_output: "logs",
  review_diff: "diffs",
};

const kindOf = ({ tool, args }: Case) =>
  tool === "summarize_context" ? KIND_OF_FORMAT[formatOf(args.file_paths?.[0])] : KIND_OF_TOOL[tool];

/** All that a reply has from a model: its verdict, its prose, and the result of its SQL. */
const saidIn = ({ verdict, answer, findings = [], query }: Reply) => {
  const figure = Predicate.isObject(query) && query["by"] === "model" && JSON.stringify(query["result"]);
  const ruling = verdict !== undefined && verdict !== "uncertain" && `verdict: ${verdict}`;
  return [ruling, answer, ...findings.map(({ claim }) => claim), figure].filter(Boolean).join("\n");
};

export const scoreCase = (item: Case, reply: Reply, seconds: number, tokens: number): Scored => {
  const attempt = reply._routing?.attempts?.[0]?.status ?? null;
  const said = attempt === null ? "" : saidIn(reply);
  const judged = item.answer === null ? "invented" : item.answer.test(said) ? "right" : "wrong";
  return {
    tool: item.tool,
    kind: kindOf(item),
    seconds,
    tokens,
    attempt,
    evidence: item.evidence ? (reply.evidence ?? []).some(({ text = "" }) => item.evidence?.test(text)) : null,
    isAnswerable: item.answer !== null,
    answer: said === "" ? "none" : judged,
    said,
  };
};

/** A model's record on each kind of task. A case that code settled alone does not count. */
const measuresOf = (scored: ReadonlyArray<Scored>) =>
  Kind.literals.flatMap((kind) => {
    const asked = scored.filter((each) => each.kind === kind && each.attempt !== null);
    const count = (answer: Scored["answer"]) => Arr.countBy(asked, (each) => each.answer === answer);
    const answerable = Arr.countBy(asked, ({ isAnswerable }) => isAnswerable);
    const measure = { kind, answerable, right: count("right"), wrong: count("wrong"), invented: count("invented") };
    return asked.length === 0 ? [] : [{ ...measure, writes_prose: missOf(measure) === undefined }];
  });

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
    digest: model?.digest ?? null,
    cases: scored.length,
    evidence_found: count(({ evidence }) => evidence === true),
    evidence_sought: count(({ evidence }) => evidence !== null),
    right,
    wrong: count(({ answer }) => answer === "wrong"),
    invented: count(({ answer }) => answer === "invented"),
    kinds: measuresOf(scored),
    tokens: scored.reduce((sum, { tokens }) => sum + tokens, 0),
    attempts: count(({ attempt }) => attempt !== null),
    valid_json: count(({ attempt }) => attempt !== null && !NOT_JSON.has(attempt)),
    cold_seconds: scored[0]?.seconds ?? null,
    warm_median_seconds: warm[warm.length >> 1] ?? null,
    allocation_bytes: allocationBytes ?? null,
    suggested_entry: model
      ? stringify({ model_registry: [suggestedEntry(model, right / (count(({ isAnswerable }) => isAnswerable) || 1))] })
      : null,
    results: scored,
  };
};

export type PairedRow = ReturnType<typeof summarizeRun>;
