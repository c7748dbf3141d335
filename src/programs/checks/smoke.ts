import { Duration, Effect } from "effect";
import type { Reply } from "../../domain/reply/reply.ts";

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
    Effect.map(Effect.timed(call(tool, args)), ([elapsed, reply]) => ({
      tool,
      status: reply.status,
      seconds: Duration.toSeconds(elapsed),
      reply,
    }));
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
