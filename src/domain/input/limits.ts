import type { Query } from "../reply/selection.ts";

/** Of one MCP message, and of what `ask` reads from stdin. Either is held in memory whole, as a file never is. */
export const MAX_INLINE_MB = 64;
export const MAX_FILES = 1000;
const MAX_TASK_CHARS = 100_000;
const MAX_TERMS = 200;
const MAX_TERM_CHARS = 1000;

export const tooMuchInline = (what: string) =>
  `${what} is over ${MAX_INLINE_MB} MB. Save the text to a file and pass its path.`;

/** A sentence for a count that is past its limit. */
export const pastLimit = (what: string, count: number, unit: string, limit: number) =>
  count > limit ? `${what} has ${count} ${unit}; the limit is ${limit}.` : undefined;

/** Which limit a question is past, if any. */
export const excessOf = ({ task, terms }: Pick<Query, "task" | "terms">) =>
  pastLimit("The task", task.length, "characters", MAX_TASK_CHARS) ??
  pastLimit("terms", terms.length, "entries", MAX_TERMS) ??
  pastLimit("A term", Math.max(0, ...terms.map(({ length }) => length)), "characters", MAX_TERM_CHARS);
