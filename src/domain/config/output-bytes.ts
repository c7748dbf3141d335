/** The bounds and default of `max_output_bytes`, apart from the schema so that `run` can know them without loading it. */
export const OUTPUT_BYTES = { least: 800, usual: 3000, most: 1_000_000 };

/** The largest reply that a call may ask for. */
export const mostBytesOf = (config: { readonly max_requested_bytes: number; readonly max_output_bytes: number }) =>
  Math.max(config.max_requested_bytes, config.max_output_bytes);
