import { Effect, Layer } from "effect";
import { Spool } from "../services/spool.ts";

export const spoolLayer = Layer.succeed(Spool, { find: () => Effect.undefined });
