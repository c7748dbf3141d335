import { Context } from "effect";

export class Outliner extends Context.Service<Outliner, object>()("lab/Outliner") {}
