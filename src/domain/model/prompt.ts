import type { Schema } from "effect";

/** One question to a model. `system` is fixed text, so that the backend can reuse its reading of it. */
export interface Prompt<A> {
  readonly system: string;
  /** Source text first and the question last, for the same reason. */
  readonly user: string;
  /** Constrains the generation and decodes it. The model never sees it: `system` says what each field means. */
  readonly schema: Schema.Codec<A, unknown>;
}
