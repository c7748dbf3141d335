import { Context } from "effect";

export class Git extends Context.Service<Git, object>()("lab/Git") {}
