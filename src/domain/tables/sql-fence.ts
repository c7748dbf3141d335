// Checks a query by the tree that DuckDB's own parser makes of it, and lists what it names. DuckDB's settings keep out
// other files, but they would let `read_text` past the masking of a file that the call names.
import { TableError } from "./row.ts";

/** A part of what `json_serialize_sql` returns. Each kind of node has only some of these fields. */
export interface Node {
  readonly [other: string]: unknown;
  readonly type?: string;
  readonly class?: string;
  readonly alias?: string;
  readonly table_name?: string;
  readonly function_name?: string;
  readonly function?: Node;
  readonly column_names?: ReadonlyArray<string>;
  readonly using_columns?: ReadonlyArray<string>;
  readonly qualified_name?: { readonly path?: ReadonlyArray<string> };
  readonly literal?: { readonly kind: string; readonly text: string };
  readonly cte_map?: { readonly map?: ReadonlyArray<{ readonly key: string; readonly value: Node }> };
  readonly children?: ReadonlyArray<Node>;
  readonly arguments?: ReadonlyArray<{ readonly expression: Node }>;
  readonly select_list?: ReadonlyArray<Node>;
  readonly where_clause?: Node;
  readonly filter?: Node;
  readonly left?: Node;
  readonly right?: Node;
  readonly child?: Node;
  readonly input?: Node;
  readonly lower?: Node;
  readonly upper?: Node;
  /** In bytes of UTF-8. */
  readonly query_location?: number;
  readonly query_location_length?: number;
}

export interface Parsed {
  readonly error_message?: string;
  readonly statements?: ReadonlyArray<{ readonly node: Node }>;
}

const ONE_SELECT = "sql must be one SELECT. (A PIVOT needs its values: ON year IN (2023, 2024).)";
const QUERY_NODES = new Set(["SELECT_NODE", "SET_OPERATION_NODE", "RECURSIVE_CTE_NODE", "CTE_NODE"]);
const TABLE_FUNCTIONS = new Set(["unnest", "range", "generate_series", "json_each", "json_tree"]);
/** These plan SQL of their own, or read or change the state of the database. */
const FORBIDDEN_FUNCTION =
  /^(?:lab_|pg_|duckdb_|json_(?:de)?serialize|json_execute|current_setting$|getvariable$|get_block_size$|sleep|write_log$|setseed$|(?:next|set|curr)val$)/i;
const OF_TEXT = /^(?:!?~~\*?|substr(?:ing)?|left|right|starts_with|contains|lower|upper|trim|length|strptime)$/i;
const OF_NUMBERS = /^(?:f?sum|avg|mean|median|quantile\w*|stddev\w*|round|abs|[*/])$/i;
const OF_DATES = /^(?:year|quarter|month\w*|week\w*|day\w*|hour|date\w*|strftime)$/i;
const LOGIC = /^(?:CONJUNCTION_|OPERATOR_NOT$)/;
const ADDING = /^(?:f?sum|avg|mean|median|min|max|quantile\w*|stddev\w*)$/i;

/** Every node of a tree, each with the names that `WITH` has defined where it stands. */
function* nodesIn(
  value: unknown,
  scope: ReadonlySet<string> = new Set(),
): Generator<readonly [Node, ReadonlySet<string>]> {
  if (typeof value !== "object" || value === null) return;
  const { cte_map: defined, ...rest } = value as Node;
  let inner = scope;
  for (const { key, value: query } of defined?.map ?? []) {
    yield* nodesIn(query, inner);
    inner = new Set([...inner, key.toLowerCase()]);
  }
  if (rest.type === "RECURSIVE_CTE_NODE") inner = new Set([...inner, String(rest["cte_name"]).toLowerCase()]);
  if (!Array.isArray(value)) yield [value as Node, inner];
  for (const child of Object.values(rest)) yield* nodesIn(child, inner);
}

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

const columnsIn = (tree: unknown) =>
  [...nodesIn(tree)].flatMap(([node]) => [...(node.column_names ?? []), ...(node.using_columns ?? [])]);

/** A column that is compared with constants, by `=`, `<>` or `IN`. */
const comparisonsIn = (node: Node) => {
  if (!/^COMPARE_(?:(?:NOT)?EQUAL|(?:NOT_)?IN)$/.test(String(node.type))) return [];
  const [subject, ...values] = node.children ?? [node.left, node.right];
  const column = subject?.column_names?.at(-1);
  return values.flatMap((value) =>
    column !== undefined && value?.literal ? [{ column, node: value, ...value.literal }] : [],
  );
};

const suggestsFraction = (node: Node) =>
  (node.literal?.kind === "NUMERIC" && /^0?\./.test(node.literal.text)) ||
  (/^[-+]$/.test(node.function_name ?? "") &&
    [...nodesIn(node.arguments)].some(([inner]) => inner.literal?.text === "1"));

const operandsOf = (node: Node) => {
  const { left, right, input, lower, upper, children = [], arguments: given = [] } = node;
  const operands = [left, right, input, lower, upper, ...children, ...given.map(({ expression }) => expression)];
  return operands.filter((operand) => operand !== undefined);
};

/** Each name of a column, with its places and what they say of the column. */
const usesIn = (nodes: ReadonlyArray<Node>, tables: ReadonlyArray<{ name: string; node: Node }>) => {
  const parentOf = new Map(nodes.flatMap((parent) => operandsOf(parent).map((node) => [node, parent] as const)));
  const sorted = new Set(nodes.map((node) => "null_order" in node && node["expression"]));
  const keyOf = (node: Node) => node.column_names?.join(".").toLowerCase();
  const aliased = Map.groupBy(nodes, ({ alias }) => alias?.toLowerCase() ?? "");
  // In `sum(cost) AS cost … ORDER BY cost`, only the first is a column.
  const isAlias = (node: Node) =>
    aliased
      .get(keyOf(node) ?? "")
      ?.some((named) => sorted.has(node) || !columnsIn(named).some((name) => name.toLowerCase() === keyOf(node)));
  const references = nodes.filter((node) => node.column_names && !isAlias(node));
  return [...Map.groupBy(references, keyOf).values()].map((places) => {
    const names = places[0]?.column_names ?? [];
    const isFirst = (name = "") => names.length > 1 && name.toLowerCase() === names[0]?.toLowerCase();
    const view = tables
      .find(({ name, node }) => isFirst(node.alias ?? name))
      ?.name.replace(/^main\./i, "")
      .toLowerCase();
    const split = view || [...aliased.keys(), ...nodes.map((node) => node.table_name)].some(isFirst) ? 1 : 0;
    const parents = places.map((node) => parentOf.get(node)).filter((node) => node !== undefined);
    const isIn = (pattern: RegExp) => (node?: Node) => pattern.test(String(node?.function_name ?? node?.type));
    const others = parents
      .filter(isIn(/^COMPARE|~~/))
      .flatMap(operandsOf)
      .filter((node) => !places.includes(node));
    const constants = others.flatMap((node) => (node.child ?? node).literal ?? []);
    const texts = constants.flatMap(({ kind, text }) => (kind === "STRING" ? text : []));
    const written = names.at(-1) ?? "";
    const isDate = parents.some(isIn(OF_DATES)) || texts.some((text) => /^\d{4}-\d\d/.test(text));
    const hasNumber = (parent?: Node) => /^\d+$/.test(parent?.right?.literal?.text ?? "");
    const asNumber = places.filter((node) => isIn(OF_NUMBERS)(parentOf.get(node)) || hasNumber(parentOf.get(node)));
    const isNumber =
      parents.some(isIn(OF_NUMBERS)) || constants.some(({ kind, text }) => kind !== "STRING" && /\d/.test(text));
    return {
      places,
      view,
      qualifier: names.slice(0, split),
      path: names.slice(split),
      written,
      texts,
      asNumber,
      type:
        isDate || (!isNumber && /(?:^|_)date|_(?:at|on)$/i.test(written)) ? "date" : isNumber ? "number" : undefined,
      asText: places.filter((node) => isIn(OF_TEXT)(parentOf.get(node))),
      isSummed: parents.some(isIn(/^sum$/i)),
      isShown: parents.length === 0 && !nodes.some((node) => places.includes(node.where_clause ?? node.filter ?? {})),
      /** The column that it is compared with, as the key of a join is. */
      partner: others.find(({ column_names }) => column_names),
    };
  });
};

/** What a query names. Throws unless it is one SELECT that reads nothing but tables. The caller checks their names. */
export const inspect = ({ error_message: error, statements = [] }: Parsed) => {
  if (error !== undefined) throw new TableError(error.startsWith("Only SELECT") ? ONE_SELECT : `${error}.`);
  const [root, another] = statements.map(({ node }) => node);
  if (!root || another) throw new TableError(ONE_SELECT);
  const scoped = [...nodesIn(root)];
  const nodes = scoped.map(([node]) => node);
  nodes.forEach(check);
  const pathOf = (node: Node) => (node.qualified_name?.path ?? [node.table_name]).join(".");
  const tables = scoped.flatMap(([node, scope]) =>
    node.type === "BASE_TABLE" && !scope.has(pathOf(node).toLowerCase()) ? [{ name: pathOf(node), node }] : [],
  );
  const names = new Set(columnsIn(root).map((name) => name.toLowerCase()));
  const wholeRows = new Set(tables.flatMap(({ name, node }) => [name.toLowerCase(), node.alias?.toLowerCase()]));
  const takesWholeRows = (node: Node) =>
    node.class === "STAR" ||
    node.class === "POSITIONAL_REFERENCE" ||
    node.type === "PIVOT" ||
    node["ref_type"] === "NATURAL" ||
    node["column_name_alias"] !== undefined ||
    (node.column_names?.length === 1 && wholeRows.has(node.column_names[0]?.toLowerCase()));
  return {
    root,
    tables,
    /** Every word of a column's name, in lower case: aliases and fields of structs too. */
    names,
    uses: usesIn(nodes, tables),
    aliases: new Set(nodes.flatMap(({ alias }) => alias?.toLowerCase() ?? [])),
    comparisons: nodes.flatMap(comparisonsIn),
    /** The names that a sum, an average or the like is taken of. */
    added: new Set(
      nodes
        .flatMap((node) => (ADDING.test(node.function_name ?? "") ? columnsIn(node.arguments) : []))
        .map((name) => name.toLowerCase()),
    ),
    /** The columns that `IS NULL` is asked of. */
    testedForNull: new Set(
      nodes.flatMap(({ type, children }) =>
        type === "OPERATOR_IS_NULL" ? (children?.[0]?.column_names?.at(-1)?.toLowerCase() ?? []) : [],
      ),
    ),
    /** The columns that stand alone where a condition belongs. */
    conditions: new Set(
      nodes
        .flatMap(({ type, children = [], where_clause, filter }) =>
          LOGIC.test(String(type)) ? [...children] : [where_clause, filter],
        )
        .flatMap((node) => node?.column_names?.at(-1)?.toLowerCase() ?? []),
    ),
    /** It counts rows or adds them up, so a row that is there twice changes its result. */
    isFigure: nodes.some(({ function_name: name = "" }) => /^(?:count|f?sum|avg|mean|median)/i.test(name)),
    /** It has a number such as 0.1, or a term such as `1 - x`, as one would for a percentage kept as a fraction. */
    hasFractions: nodes.some(suggestsFraction),
    usesAll: nodes.some(takesWholeRows),
  };
};

export type Inspected = ReturnType<typeof inspect>;

/** A query's text with some of its nodes written otherwise. */
export const rewritten = (sql: string, changes: ReadonlyArray<readonly [Node, string, ...unknown[]]>) =>
  changes
    .map(([{ query_location: from = 0, query_location_length: length = 0 }, text]) => ({ from, length, text }))
    .sort((a, b) => b.from - a.from)
    .reduce(
      (bytes, { from, length, text }) =>
        Buffer.concat([bytes.subarray(0, from), Buffer.from(text), bytes.subarray(from + length)]),
      Buffer.from(sql),
    )
    .toString();
