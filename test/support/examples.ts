/** A call to each of the seven tools, on this repository. */
export const examples = {
  find_relevant_context: { task: "Find the Ollama streaming HTTP request", scope: "src" },
  summarize_context: {
    task: "Summarize routing defaults and uncertainties",
    file_paths: ["src/domain/routing/decide.ts"],
  },
  analyze_code: { task: "Identify the empty-input failure", text: "def average(xs): return sum(xs) / len(xs)" },
  analyze_test_output: { output: "FAILED test_add: add(2,2) returned 4, expected 5. Contract: ordinary addition." },
  review_diff: { task: "Preserve addition", diff: "@@ -1,2 +1,2 @@\n def add(a,b):\n-    return a+b\n+    return a-b" },
  triage_task: {
    task: "Add boundary tests for three pure helpers",
    context_chars: 2000,
    file_count: 3,
    risk: "low",
    complexity: "simple",
  },
  second_opinion: {
    question: "Is returning None for empty input safe?",
    context: "Callers expect a float and add 1 to the result.",
  },
};
