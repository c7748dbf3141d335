import { Context } from "effect";

export class Workbooks extends Context.Service<Workbooks, object>()("lab/Workbooks") {}
