import { Context } from "effect";

export class Extractor extends Context.Service<Extractor, object>()("lab/Extractor") {}
