import type { Query } from "../reply/selection.ts";
import { focusWords, TOKEN } from "../text/words.ts";

const FAILURE_WORDS = new Set(focusWords("fail failure error wrong broke broken crash problem cause pass"));
/** Words that any question about a log may have, and that say nothing of what to look for. */
const LOG_WORDS = new Set(focusWords("log output build test run job ci root first main happen went go find show list"));

const consistsOf = (token: string, ...sets: ReadonlyArray<ReadonlySet<string>>) =>
  focusWords(token).every((word) => sets.some((set) => set.has(word)));

/** What a query wants of a log. */
export interface Intent {
  /** The log's failures, in whatever words the log has them. */
  readonly failures: boolean;
  /** What else to look for, if anything. */
  readonly search: Query | undefined;
}

export const intentOf = (query: Query): Intent => {
  const tokens = query.task.match(TOKEN) ?? [];
  const subject = tokens.filter((token) => !consistsOf(token, FAILURE_WORDS, LOG_WORDS));
  const failures =
    query.task === "" || tokens.some((token) => focusWords(token).length > 0 && consistsOf(token, FAILURE_WORDS));
  const searches = subject.length > 0 || query.terms.length > 0;
  return { failures, search: searches ? query : undefined };
};
