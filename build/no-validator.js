// Stands in the server's bundle for the MCP SDK's platform module, whose Ajv validator costs a fifth of the start. The
// SDK's server uses the validator only to check the answer to an elicitation, and ours sends none.
export { default as process } from "node:process";

export class DefaultJsonSchemaValidator {
  getValidator() {
    throw new Error("This server validates no JSON Schema.");
  }
}
