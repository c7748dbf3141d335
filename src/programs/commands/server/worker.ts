import { refuse } from "../../worker/delegate.ts";
import { callWorkerTool } from "../../worker/tools.ts";
import { handlersFor } from "./runtime.ts";

export const handlers = (file: string | undefined) => handlersFor("worker", { call: callWorkerTool, refuse }, file);
