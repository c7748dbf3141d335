// What `tools/list` tells an agent. The agent pays for every byte of it on every request, so it names only the arguments
// that an agent uses. The server accepts the others too, and docs/tools.md has them all.
import { Schema, Struct } from "effect";
import type { Tool } from "./tool.ts";

interface Listing {
  readonly description: string;
  readonly args: ReadonlyArray<string>;
  /** Further words and arguments for a server that may use a local model. */
  readonly withModel?: Partial<Pick<Listing, "description" | "args">>;
  /** The tool is of no use without a local model. */
  readonly needsModel?: true;
}

const INSTRUCTIONS = `Reads large inputs locally and quotes what answers, with exact line numbers. terms: words expected in the answer. \
max_bytes (3000, up to 30000) is only a ceiling: allow enough to finish in one call.`;

const LISTINGS: Readonly<Record<string, Listing>> = {
  find_relevant_context: {
    description: `Search code (max_bytes 15000). symbols: whole definitions and every use. trace: the call chain. \
history: commits that changed symbols. package: search a dependency.`,
    args: ["task", "terms", "scope", "symbols", "trace", "history", "package", "max_bytes"],
  },
  summarize_context: {
    description: `Ask about PDFs, scans, Office files, folders or service logs. pages: "3-5". \
sql: DuckDB over CSV, XLSX, JSON, Parquet, SQLite or logs; a table is t or its file's stem. \
Guess the columns: near names work, and an error lists them.`,
    args: ["file_paths", "task", "terms", "sql", "pages", "since", "until", "max_bytes"],
    withModel: { description: "thorough: a slow local model reads every passage.", args: ["thorough"] },
  },
  analyze_code: {
    description: "Outline long source files.",
    args: ["file_paths", "task", "max_bytes"],
  },
  analyze_test_output: {
    description: "Why a build, test or CI log failed. baseline: a good log's path.",
    args: ["file_paths", "baseline", "max_bytes"],
  },
  review_diff: {
    description: "Every source change of a diff (max_bytes 30000). git_range: working, staged, a branch or A..B.",
    args: ["git_range", "file_paths", "task", "max_bytes"],
  },
  second_opinion: {
    description: "A local model's opinion of a claim.",
    args: ["question", "file_paths"],
    needsModel: true,
  },
  triage_task: { description: "Whether to delegate a task.", args: ["task"], needsModel: true },
  expand: {
    description: `More of a reply, by its id: the rest, ranges ["a.ts:10-30"], a query, or a page as an image.`,
    args: ["request_id", "ranges", "query", "page", "image", "max_bytes"],
  },
};

/** Agents show their models none of these, or pay for them to no purpose. The server checks them all the same. */
const UNLISTED_KEYWORDS = new Set([
  "additionalProperties",
  "minimum",
  "maximum",
  "exclusiveMinimum",
  "minLength",
  "allOf",
]);

const listedSchema = (input: Schema.Top, args?: ReadonlyArray<string>): unknown => {
  const { properties = {}, required } = Schema.toJsonSchemaDocument(input, { onExcessProperty: "error" }).schema;
  const listed = args ? Struct.pick(properties as Record<string, unknown>, args) : properties;
  const slim = (key: string, value: unknown) => (UNLISTED_KEYWORDS.has(key) ? undefined : value);
  return JSON.parse(JSON.stringify({ type: "object", properties: listed, required }, slim));
};

/** A tool as `tools/list` gives it. None changes the user's files, so none needs approval. */
export const declarationOf = (
  { name, description, input, emptiesCache }: Tool<unknown>,
  args?: ReadonlyArray<string>,
) => ({
  name,
  description,
  inputSchema: listedSchema(input, args),
  annotations: emptiesCache ? { destructiveHint: false, openWorldHint: false } : { readOnlyHint: true },
});

export const bridgeCatalog = (tools: ReadonlyArray<Tool<unknown>>, usesModel: boolean) => ({
  instructions: INSTRUCTIONS,
  tools: tools.flatMap((tool) => {
    const listing = LISTINGS[tool.name];
    if (!listing || (listing.needsModel && !usesModel)) return [];
    const more = usesModel ? listing.withModel : undefined;
    const description = [listing.description, more?.description].filter(Boolean).join(" ");
    return [declarationOf({ ...tool, description }, [...listing.args, ...(more?.args ?? [])])];
  }),
});
