import { Array as Arrays, Effect } from "effect";
import { candidatesOf, pickPrompt, rewordPrompt } from "../../domain/code/prompts.ts";
import { wholeOf, withIds } from "../../domain/model/passages.ts";
import type { Answer } from "../../domain/reply/answer.ts";
import { eachOnce, type Passage } from "../../domain/reply/passage.ts";
import type { Selection } from "../../domain/reply/selection.ts";
import { Settings } from "../../services/settings.ts";
import type { Attempt, Read, Strategy } from "./job.ts";
import { masked } from "./masking.ts";

const NONE_FITS: Answer = {
  confidence: "low",
  uncertainties: ["The model found no passage for the task, with its own search words either."],
  seen: 0,
};

/** Nothing if there is no passage, or the model says that none fits. */
const pick = Effect.fnUntraced(function* ({ task, promptChars, chat }: Attempt, offered: ReadonlyArray<Passage>) {
  // Each file's best passage comes before any file's second.
  const passages = [...new Set([...Arrays.dedupeWith(offered, (a, b) => a.path === b.path), ...offered])];
  const shown = candidatesOf(passages, (yield* Settings).search.max_candidates, promptChars);
  const said = shown.length > 0 ? yield* chat(pickPrompt(task, shown)) : undefined;
  if (!said || said.ids.length === 0) return undefined;
  return { cites: withIds(shown, said.ids).map(wholeOf), confidence: "medium", seen: shown.length } satisfies Answer;
});

/**
 * The model picks among the candidates, which gets them quoted and changes no order. If none fits, it suggests other
 * words for one more search; what it picks from that comes after the passages that the first search named.
 */
export const pickAmong = (searchWith: (terms: ReadonlyArray<string>) => Read<Pick<Selection, "passages">>): Strategy =>
  Effect.fnUntraced(function* (attempt) {
    const { passages } = attempt.selection;
    const first = yield* pick(attempt, passages);
    if (first) return first;

    const { terms } = yield* attempt.chat(rewordPrompt(attempt.task));
    const named = passages.filter(({ score }) => score > 0);
    const known = new Set(named.map(({ path, start }) => `${path}:${start}`));
    const fresh = (yield* masked((yield* searchWith(terms)).passages, [])).filter(
      ({ path, start, score }) => score > 0 && !known.has(`${path}:${start}`),
    );
    const second = yield* pick(attempt, fresh);
    if (!second) return NONE_FITS;
    const all = [...named, ...(second.cites ?? []), ...passages];
    const uncertainties = [`Found with the model's own search words: ${terms.join(", ")}.`];
    return {
      ...second,
      uncertainties,
      passages: eachOnce(all),
    };
  });
