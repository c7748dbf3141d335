import { Effect } from "effect";
import { Settings } from "../../../services/settings.ts";
import { callTool } from "../../tools/bridge.ts";
import { toolsLayer } from "../support/layers.ts";

/** The words of a run's evidence that the local model takes for the cause, or why there are none. */
export const explanationOf = (evidence: string) =>
  callTool("analyze_test_output", { output: evidence }).pipe(
    // A `pending` answer would die with this process, so wait for as long as the model may take.
    Effect.updateService(Settings, (settings) => ({ ...settings, wait_seconds: settings.timeout_seconds })),
    Effect.map(({ answer, reason, status }) =>
      answer ? `model: ${answer}` : `no model answered: ${reason ?? status}`,
    ),
    Effect.provide(toolsLayer),
  );
