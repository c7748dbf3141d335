import { Effect } from "effect";
import { passagesToShow } from "../../domain/model/passages.ts";
import {
  answerPrompt,
  type Asking,
  checkPrompt,
  itemsPrompt,
  type Manner,
  type Said,
} from "../../domain/model/prompts.ts";
import { verify, verifyItems } from "../../domain/model/verify.ts";
import type { Passage } from "../../domain/reply/passage.ts";
import { asksForSummary } from "../../domain/text/question.ts";
import { AttemptFailed } from "../../services/ollama.ts";
import type { Attempt, Strategy } from "./job.ts";

export const unverified = (message: string) => new AttemptFailed({ code: "unverified", message });

/**
 * Checks what a model said of the passages that it was shown. An answer to a question must also pass a second reading
 * of its own lines. The passages that it cites get room in the reply.
 */
const checked = Effect.fnUntraced(function* (
  { task, chat }: Pick<Attempt, "task" | "chat">,
  said: Said,
  manner: Manner,
  shown: ReadonlyArray<{ readonly form: Passage; readonly passage: Passage }>,
) {
  const forms = shown.map(({ form }) => form);
  const { answer, grounds } = yield* Effect.mapError(Effect.fromResult(verify(said, manner, forms, task)), unverified);
  if (manner === "point" && answer.text !== undefined && answer.confidence !== "low") {
    const { reading } = yield* chat(checkPrompt(task, answer.text, grounds));
    if (reading === "unsupported")
      return yield* unverified("On a second reading, the model did not confirm its answer.");
  }
  const whole = (cites: ReadonlyArray<Passage> = []) =>
    cites.flatMap((form) => shown[forms.indexOf(form)]?.passage ?? []);
  const findings = answer.findings?.map((finding) => ({ ...finding, cites: whole(finding.cites) }));
  return { ...answer, cites: whole(answer.cites), findings };
});

/** The usual strategy: one prompt of lettered passages, and an answer that code then checks against them. */
export const explain = (usual: Asking & { readonly task?: string }): Strategy =>
  Effect.fnUntraced(function* ({ task: given, selection, promptChars, exhaustive, chat }) {
    const task = given || (usual.task ?? "");
    if (exhaustive) {
      const { items } = yield* chat(itemsPrompt(usual, task, selection.passages));
      return verifyItems(items, usual.manner, selection.passages, task);
    }
    // No words of the source answer a request for a summary.
    const wantsSummary = usual.manner === "point" && (task === "" || asksForSummary({ task, terms: [] }));
    const asking = wantsSummary ? { ...usual, manner: "report" as const } : usual;
    const shown = passagesToShow(selection, given, promptChars);
    const said = yield* chat(
      answerPrompt(
        asking,
        task,
        shown.map(({ form }) => form),
      ),
    );
    return yield* checked({ task, chat }, said, asking.manner, shown);
  });
