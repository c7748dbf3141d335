import { Effect } from "effect";
import { failureToShow, inSourceOrder, passagesToShow } from "../../domain/model/passages.ts";
import { answerPrompt, type Asking, checkPrompt, itemsPrompt } from "../../domain/model/prompts.ts";
import { verify, verifyItems } from "../../domain/model/verify.ts";
import { asksForSummary } from "../../domain/text/question.ts";
import { AttemptFailed } from "../../services/ollama.ts";
import type { Strategy } from "./job.ts";

export const unverified = (message: string) => new AttemptFailed({ code: "unverified", message });

/**
 * The usual strategy: one prompt of lettered passages, and an answer that code then checks against them. An answer to a
 * question must also pass a second reading of its own lines.
 */
export const explain = (usual: Asking & { readonly task?: string }): Strategy =>
  Effect.fnUntraced(function* ({ task: given, selection, promptChars, exhaustive, chat }) {
    const task = given || (usual.task ?? "");
    if (exhaustive) {
      const batch = selection.passages.toSorted(inSourceOrder);
      return verifyItems(yield* chat(itemsPrompt(usual, task, batch)), usual.manner, batch, task);
    }
    // No words of the source answer a request for a summary.
    const wantsSummary = usual.manner === "point" && (task === "" || asksForSummary({ task, terms: [] }));
    const manner = wantsSummary ? "report" : usual.manner;
    const shown = manner === "cause" ? failureToShow(selection) : passagesToShow(selection, given, promptChars);
    const said = yield* chat(answerPrompt({ ...usual, manner }, task, shown));
    const { answer, grounds } = yield* Effect.mapError(
      Effect.fromResult(verify(said, manner, shown, task)),
      unverified,
    );
    if (answer.text === undefined || grounds.length === 0 || answer.confidence === "low") return answer;
    const { reading } = yield* chat(checkPrompt(task, answer.text, grounds));
    return reading === "supported"
      ? answer
      : yield* unverified("On a second reading, the model did not confirm its answer.");
  });
