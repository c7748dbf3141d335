import { Effect, Schema } from "effect";
import type { Reply } from "../../domain/reply/reply.ts";
import { Assessment, isSmall, triage } from "../../domain/routing/triage.ts";
import { InputError } from "../../services/fs.ts";
import { Settings } from "../../services/settings.ts";
import { explain } from "../pipeline/explain.ts";
import { asReply, type Present, runPipeline } from "../pipeline/pipeline.ts";
import { recorded } from "../pipeline/recording.ts";
import { Feedback, recordFeedback } from "./feedback.ts";
import { inputsOf, jobOver, Text } from "./reading-tool.ts";
import { defineTool } from "./tool.ts";

const name = "triage_task";
const ask = explain({
  manner: "opinion",
  goal: "The passage is a programming task. Say what to read or check first, and what could go wrong.",
});

export const triageTask = defineTool({
  name,
  description: "Says whether to delegate a task, or records feedback on answers that you checked.",
  input: Schema.Struct({ task: Text, ...Assessment.fields, feedback: Schema.optionalKey(Schema.Array(Feedback)) }),
  run: Effect.fnUntraced(function* ({ task, feedback = [], ...assessment }) {
    if (task === undefined && feedback.length === 0)
      return yield* new InputError({ message: "Pass a task, feedback or both." });
    const feedback_recorded = yield* recordFeedback(feedback);
    if (task === undefined) return { status: "ok" as const, feedback_recorded };

    const config = yield* Settings;
    const decision = triage(assessment, config);
    const use_model = config.use_model && decision.delegation === "delegate_analysis" && !isSmall(assessment, config);
    // The decision is code's, so it stands whatever becomes of the model's advice.
    const present: Present<Reply> = (draft, outcome, shape) => {
      const notes = outcome.status === "ok" ? [] : [`No advice from a model. ${outcome.reason}`];
      const answer = draft.answer && { ...draft.answer, cites: [], findings: [] };
      const routing = draft.routing && {
        ...draft.routing,
        handoff_to_codex: decision.delegation === "codex",
        reason: undefined,
      };
      const facts = { delegation: decision.delegation, feedback_recorded };
      return asReply(
        {
          ...draft,
          status: "ok",
          headline: "triaged",
          reason: decision.reason,
          facts,
          answer,
          notes,
          routing,
          passages: [],
          beyond: 0,
        },
        outcome,
        shape,
      );
    };
    const job = yield* jobOver("", yield* inputsOf(task, []), ask, "a task");
    const args = { task, ...assessment, ...(!use_model && { use_model }) };
    return yield* recorded(name, (id, record) => runPipeline({ id, name, tool: name, args, job }, record, present));
  }),
});
