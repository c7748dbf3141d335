// Checks a query by the tree that DuckDB's own parser makes of it. DuckDB's settings keep out other files, but they
// would let `read_text` past the masking of a file that the call names.
import { TableError } from "./row.ts";
import { type Node, nodesIn, type Parsed } from "./sql-tree.ts";

const ONE_SELECT = "sql must be one SELECT. (A PIVOT needs its values: ON year IN (2023, 2024).)";
const QUERY_NODES = new Set(["SELECT_NODE", "SET_OPERATION_NODE", "RECURSIVE_CTE_NODE", "CTE_NODE"]);
const TABLE_FUNCTIONS = new Set(["unnest", "range", "generate_series", "json_each", "json_tree"]);
/** These plan SQL of their own, or read or change the state of the database. */
const FORBIDDEN_FUNCTION =
  /^(?:lab_|pg_|duckdb_|json_(?:de)?serialize|json_execute|current_setting$|getvariable$|get_block_size$|sleep|write_log$|setseed$|(?:next|set|curr)val$)/i;

const check = (node: Node) => {
  const { type = "", function_name: name = "" } = node;
  if (typeof type !== "string") return;
  if ((type.endsWith("_NODE") && !QUERY_NODES.has(type)) || (type === "SHOW_REF" && !node["query"]))
    throw new TableError(ONE_SELECT);
  // DuckDB takes an unknown table with a dot in its name for a file.
  if (node.cte_map?.map?.some(({ key }) => /[./\\]/.test(key)))
    throw new TableError("A name after WITH may have no dot or slash.");
  const source = type === "TABLE_FUNCTION" ? (node.function?.function_name ?? "") : undefined;
  if (source !== undefined && !TABLE_FUNCTIONS.has(source.toLowerCase()))
    throw new TableError(`${source}() is not allowed. A query reads the files in file_paths, by their tables' names.`);
  if (FORBIDDEN_FUNCTION.test(name)) throw new TableError(`${name}() is not allowed.`);
};

/** Throws unless a query is one SELECT that reads nothing but tables. The caller checks their names. */
export const fenced = ({ error_message: error, statements = [] }: Parsed) => {
  if (error !== undefined) throw new TableError(error.startsWith("Only SELECT") ? ONE_SELECT : `${error}.`);
  const [root, another] = statements.map(({ node }) => node);
  if (!root || another) throw new TableError(ONE_SELECT);
  const scoped = [...nodesIn(root)];
  const nodes = scoped.map(([node]) => node);
  nodes.forEach(check);
  const tables = scoped.flatMap(([node, scope]) => {
    const name = (node.qualified_name?.path ?? [node.table_name]).join(".");
    const view = name.replace(/^main\./i, "").toLowerCase();
    return node.type === "BASE_TABLE" && !scope.has(name.toLowerCase()) ? [{ name, view, node }] : [];
  });
  return { root, nodes, tables };
};

export type Fenced = ReturnType<typeof fenced>;
