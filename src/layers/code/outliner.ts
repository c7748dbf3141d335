import { Layer } from "effect";
import { Outliner } from "../../services/outliner.ts";

export const outlinerLayer = Layer.succeed(Outliner, {});
