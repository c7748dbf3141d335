import { expect, it } from "vitest";
import { triage } from "../../../src/domain/routing/triage.ts";
import { configOf } from "../../support/config.ts";

it.each([
  [{}, "delegate_analysis"],
  [
    { capability: "implementation", context_chars: 10_000, file_count: 8, failed_local_attempts: 1 },
    "delegate_analysis",
  ],
  [{ ambiguous: true }, "codex"],
  [{ complexity: "complex" }, "codex"],
  [{ risk: "high", file_count: 50 }, "codex"],
  [{ capability: "execution" }, "codex"],
  [{ failed_local_attempts: 2 }, "codex"],
  [{ confidence: "low" }, "codex"],
  [{ file_count: 9 }, "find_relevant_context_first"],
  [{ context_chars: 10_001 }, "find_relevant_context_first"],
])("%j goes to %s", (task, delegation) => expect(triage(task, configOf()).delegation).toBe(delegation));

it("leaves a small task with the agent when local_first is off", () => {
  const config = configOf({ delegation: { local_first: false } });
  expect(triage({ context_chars: 1499, file_count: 2 }, config).delegation).toBe("codex_direct");
  expect(triage({ context_chars: 1499, file_count: 3 }, config).delegation).toBe("delegate_analysis");
});
