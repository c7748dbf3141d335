import type { Config } from "../config/config.ts";
import type { ModelHistory } from "../routing/records.ts";

/** Few languages take fewer characters a token, so a prompt of this density fits the window. */
const DENSE_CHARS_PER_TOKEN = 2;
const USUAL_CHARS_PER_TOKEN = 3;
const SYSTEM_TOKENS = 300;
/** The rest of a wait is for loading the model and for its answer. */
const READING_SHARE = 0.6;
/** About what a reply quotes. Shown less, a model would know less than its caller. */
const LEAST_PACED_CHARS = 2500;

/** The most source text that one prompt may hold. */
export const fullPromptChars = ({ max_input_chars, max_output_tokens, num_ctx }: Config) => {
  const window = num_ctx - Math.min(max_output_tokens, 1000) - SYSTEM_TOKENS;
  return Math.max(500, Math.min(max_input_chars, window * DENSE_CHARS_PER_TOKEN));
};

/** The source text that a model with this history reads soon enough to answer within `seconds`. */
export const pacedPromptChars = (history: ReadonlyArray<ModelHistory>, seconds: number) => {
  const perToken = Math.max(0, ...history.map(({ secondsPerPromptToken }) => secondsPerPromptToken ?? 0));
  return Math.max(LEAST_PACED_CHARS, Math.floor(((seconds * READING_SHARE) / perToken) * USUAL_CHARS_PER_TOKEN));
};
