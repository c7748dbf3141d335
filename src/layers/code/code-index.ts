import { Layer } from "effect";
import { CodeIndex } from "../../services/code-index.ts";

export const codeIndexLayer = Layer.succeed(CodeIndex, {});
