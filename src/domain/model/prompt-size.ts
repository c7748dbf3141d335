import type { Config } from "../config/config.ts";

/** Few languages take fewer characters a token, so a prompt of this density fits the window. */
const DENSE_CHARS_PER_TOKEN = 2;
const SYSTEM_TOKENS = 300;

/** The most source text that one prompt may hold. */
export const fullPromptChars = ({ max_input_chars, max_output_tokens, num_ctx }: Config) => {
  const window = num_ctx - Math.min(max_output_tokens, 1000) - SYSTEM_TOKENS;
  return Math.max(500, Math.min(max_input_chars, window * DENSE_CHARS_PER_TOKEN));
};

/** What a model reads of a larger input. An answer is nearly always in the first few passages, and every token is time. */
export const selectedPromptChars = (config: Config) => Math.max(500, Math.floor(fullPromptChars(config) / 3));
