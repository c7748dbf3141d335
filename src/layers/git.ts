import { Layer } from "effect";
import { Git } from "../services/git.ts";

export const gitLayer = Layer.succeed(Git, {});
