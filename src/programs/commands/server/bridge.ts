import { callTool, refuse } from "../../tools/bridge.ts";
import { handlersFor } from "./runtime.ts";

const isError = (body: object) => "status" in body && body.status === "error";

export const handlers = (file: string | undefined) => handlersFor({ call: callTool, refuse, isError }, { file });
