import { Effect } from "effect";
import { resolveLocalWorkerConfig } from "../../../domain/local-worker/settings.ts";
import { jsonText } from "../../../domain/reply/writing.ts";
import { refuse } from "../../local-worker/delegate.ts";
import { callLocalWorkerTool } from "../../local-worker/tools.ts";
import { handlersFor, type ToolSet } from "./runtime.ts";

/** Local Worker's clients expect JSON, and a failure as an ordinary result. */
const resultOf = (body: object) => ({ text: jsonText(body), isError: false });

const tools: ToolSet = {
  call: (name, args) => Effect.map(callLocalWorkerTool(name, args), resultOf),
  refuse: (reason) => resultOf(refuse(reason)),
};

export const handlers = (file: string | undefined) => handlersFor(tools, { file, resolver: resolveLocalWorkerConfig });
