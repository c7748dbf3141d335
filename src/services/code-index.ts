import { Context } from "effect";

export class CodeIndex extends Context.Service<CodeIndex, object>()("lab/CodeIndex") {}
