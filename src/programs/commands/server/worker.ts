import { resolveLocalWorkerConfig } from "../../../domain/local-worker/settings.ts";
import { refuse } from "../../local-worker/delegate.ts";
import { callWorkerTool } from "../../local-worker/tools.ts";
import { handlersFor } from "./runtime.ts";

/** Local Worker's clients expect a failure as an ordinary result. */
const isError = () => false;

export const handlers = (file: string | undefined) =>
  handlersFor({ call: callWorkerTool, refuse, isError }, { file, resolver: resolveLocalWorkerConfig });
