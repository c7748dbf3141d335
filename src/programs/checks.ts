import { Duration, Effect, Result, Schema } from "effect";
import type { Reply } from "../domain/reply/reply.ts";
import { modelOfRole } from "../domain/routing/candidates.ts";
import { blocksOf } from "../domain/routing/eligibility.ts";
import { Role } from "../domain/routing/vocabulary.ts";
import { conversationWith } from "./pipeline/attempt.ts";
import { absence, type Survey, survey } from "./pipeline/routing.ts";

/** The files of the scratch project that the examples read. */
export const smokeProject = {
  "shop/cart.py": `TAX_RATE = 0.2


def cart_total(prices, discount=0):
    """The sum of the prices, less the discount, with tax."""
    return round((sum(prices) - discount) * (1 + TAX_RATE), 2)
`,
  "shop/shipping.py": `def shipping_cost(weight_kg):
    return 5 if weight_kg <= 2 else 5 + 1.5 * (weight_kg - 2)
`,
};

type Example = readonly [tool: string, args: object];

const summary: Example = [
  "summarize_context",
  { task: "What tax rate does the cart use?", file_paths: ["shop/cart.py"] },
];
const opinion = {
  question: "Is it safe to read items[0]?",
  context: "items comes from a search, which may find nothing.",
};

const others: ReadonlyArray<Example> = [
  ["find_relevant_context", { task: "Where is the shipping cost computed?" }],
  ["analyze_code", { task: "What happens with no items?", text: "def largest(items):\n    return sorted(items)[-1]" }],
  ["analyze_test_output", { output: "FAILED test_total - assert 12.0 == 10.0\n1 failed, 4 passed in 0.1s" }],
  [
    "review_diff",
    {
      task: "Keep the limit inclusive",
      diff: "@@ -1,2 +1,2 @@\n def fits(n):\n-    return n <= 10\n+    return n < 10",
    },
  ],
  ["triage_task", { task: "Add tests for the cart's rounding", context_chars: 2000, file_count: 2 }],
  ["second_opinion", opinion],
];

export const smoke = Effect.fnUntraced(function* <E>(
  call: (tool: string, args: object) => Effect.Effect<Reply, E>,
  { all, consensus }: { readonly all: boolean; readonly consensus: boolean },
) {
  const run = ([tool, args]: Example) =>
    Effect.map(
      Effect.timed(call(tool, "request_id" in args || tool === "triage_task" ? args : { ...args, use_model: true })),
      ([elapsed, reply]) => ({
        tool,
        status: reply.status,
        seconds: Duration.toSeconds(elapsed),
        reply,
      }),
    );
  const first = yield* run(summary);
  const expand: Example = [
    "expand",
    { request_id: first.reply._meta?.request_id, path: "shop/cart.py", start: 1, end: 2 },
  ];
  const rest = [
    ...(all ? [...others, expand] : []),
    ...(consensus ? [["second_opinion", { ...opinion, consensus }] as const] : []),
  ];
  return [first, ...(yield* Effect.forEach(rest, run))];
});

const prompt = {
  system: "Reply in JSON: colour is the colour that the user names.",
  user: "The door is green.",
  schema: Schema.Struct({ colour: Schema.Literals(["red", "green", "blue"]) }),
};

const verifyRole = Effect.fnUntraced(function* (state: Survey, role: Role) {
  const model = modelOfRole(state.candidates, state.conditions.config, state.installed, role);
  const row = (status: "ok" | "skipped" | "error", detail: string) => ({
    role,
    model: model?.name ?? null,
    status,
    detail,
  });
  if (!model) return row("skipped", "No model has this role.");
  const [block] = blocksOf(model, state.conditions);
  if (block) return row(block.gate === "cloud" ? "error" : "skipped", `It ${block.reason}. ${block.fix}`);
  const absent = absence(state, model);
  if (absent) return row("error", absent.message);

  const { chat, tally } = yield* conversationWith(model);
  const [elapsed, result] = yield* Effect.timed(Effect.result(chat(prompt)));
  if (Result.isFailure(result)) return row("error", result.failure.message);
  const { promptTokens, outputTokens } = tally.counters;
  return row(
    "ok",
    `Valid JSON in ${Duration.toSeconds(elapsed).toFixed(1)} s; ${promptTokens ?? "?"} tokens in, ${outputTokens ?? "?"} out.`,
  );
});

/** Calls each role's own model, subject to the cap. It shows that the model answers, not that it answers well. */
export const verifyModels = Effect.flatMap(survey, (state) =>
  Effect.forEach(Role.literals, (role) => verifyRole(state, role)),
);
