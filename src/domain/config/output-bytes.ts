/** The bounds and default of `max_output_bytes`, apart from the schema so that `run` can know them without loading it. */
export const OUTPUT_BYTES = { least: 800, usual: 3000, most: 1_000_000 };
