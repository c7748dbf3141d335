import { Effect } from "effect";
import { analysisPrompt, type AnalysisOptions, passagesToShow } from "../../domain/model/analysis.ts";
import { verify } from "../../domain/model/verify.ts";
import { AttemptFailed } from "../../services/ollama.ts";
import type { Strategy } from "./job.ts";

/** The usual strategy: one prompt of numbered passages, and an answer that code then checks against them. */
export const explain =
  (goal: string, options: AnalysisOptions = {}): Strategy =>
  ({ task, selection, promptChars, exhaustive, chat }) => {
    const shown = exhaustive ? selection.passages : passagesToShow(selection, task, promptChars);
    return Effect.flatMap(chat(analysisPrompt(goal, task, shown, { ...options, exhaustive })), (analysis) =>
      Effect.mapError(
        Effect.fromResult(verify(analysis, shown, task)),
        (message) => new AttemptFailed({ code: "unverified", message }),
      ),
    );
  };
