import { callTool, refuse } from "../../tools/bridge.ts";
import { handlersFor } from "./runtime.ts";

export const handlers = (file: string | undefined) => handlersFor("bridge", { call: callTool, refuse }, file);
