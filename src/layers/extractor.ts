import { Layer } from "effect";
import { Extractor } from "../services/extractor.ts";

export const extractorLayer = Layer.succeed(Extractor, {});
