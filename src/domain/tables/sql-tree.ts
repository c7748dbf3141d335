// The tree that DuckDB's own parser makes of a query.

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
  readonly group_expressions?: ReadonlyArray<Node>;
  readonly modifiers?: ReadonlyArray<{ readonly orders?: ReadonlyArray<{ readonly expression: Node }> }>;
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

/** Every node of a tree, each with the names that `WITH` has defined where it stands. */
export function* nodesIn(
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

/** Every word of the columns' names in a tree, in lower case. */
export const columnsIn = (tree: unknown) =>
  [...nodesIn(tree)]
    .flatMap(([node]) => [...(node.column_names ?? []), ...(node.using_columns ?? [])])
    .map((name) => name.toLowerCase());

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
