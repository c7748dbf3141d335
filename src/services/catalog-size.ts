import { Context, type Effect } from "effect";

/** The bytes of instructions and tool declarations that an agent is given in each conversation. */
export class CatalogSize extends Context.Service<CatalogSize, Effect.Effect<number>>()("lab/CatalogSize") {}
