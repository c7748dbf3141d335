// Stands in the server's bundle for the MCP SDK's Ajv validator, which costs a fifth of the start. The SDK's server uses it
// only to check the answer to an elicitation, and ours sends none.
export class AjvJsonSchemaValidator {
  getValidator() {
    throw new Error("This server validates no JSON Schema.");
  }
}
