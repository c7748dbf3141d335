import { isLoopback } from "./endpoint.ts";
import type { Table } from "./environment.ts";

/** Many programs read a ./config.toml. These keys make one ours. */
export const isOurs = (table: Table) =>
  ["source_root", "roles", "adaptive", "model_registry"].some((key) => key in table);

/** What a repository may set: nothing that widens the roots, moves or empties our folders, or sends text elsewhere. */
const HARMLESS = new Set(
  `model provider use_model wait_seconds max_input_chars max_output_tokens max_output_bytes num_ctx timeout_seconds
   max_requested_bytes reply_format consensus_roles roles routes delegation search monitor adaptive model_registry`.split(
    /\s+/,
  ),
);

/** Splits a config.toml that was merely found in the working directory into what is obeyed and what is not. */
export const distrust = (table: Table) => {
  const obeyed = ([key, value]: [string, unknown]) =>
    HARMLESS.has(key) || (key === "endpoint" && isLoopback(String(value)));
  const entries = Object.entries(table);
  return {
    table: Object.fromEntries(entries.filter(obeyed)),
    ignored: entries.filter((entry) => !obeyed(entry)).map(([key]) => key),
  };
};
