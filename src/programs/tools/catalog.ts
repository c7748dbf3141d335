import { Schema } from "effect";
import type { Tool } from "./tool.ts";

/** Agents show their models none of these, or pay for them to no purpose; the server checks them all the same. */
const UNLISTED = new Set(["additionalProperties", "minimum", "exclusiveMinimum", "minLength", "allOf"]);

const listedSchema = (input: Schema.Top): unknown => {
  const { schema } = Schema.toJsonSchemaDocument(input, { onExcessProperty: "error" });
  const slim = (key: string, value: unknown) =>
    key === "routing" ? { type: "object" } : UNLISTED.has(key) ? undefined : value;
  const { properties = {}, required } = schema;
  return JSON.parse(JSON.stringify({ type: "object", properties, required }, slim));
};

/** Tools as `tools/list` gives them. None changes the user's files, so none needs approval. */
export const catalogOf = (tools: ReadonlyArray<Tool<unknown>>) =>
  tools.map(({ name, description, input, emptiesCache }) => ({
    name,
    description,
    inputSchema: listedSchema(input),
    annotations: emptiesCache ? { destructiveHint: false, openWorldHint: false } : { readOnlyHint: true },
  }));
