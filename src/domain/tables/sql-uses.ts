// What a query names, and how it uses each name.
import type { Fenced } from "./sql-fence.ts";
import { columnsIn, type Node, nodesIn } from "./sql-tree.ts";

const OF_TEXT = /^(?:!?~~\*?|substr(?:ing)?|left|right|starts_with|contains|lower|upper|trim|length|strptime)$/i;
const OF_NUMBERS = /^(?:f?sum|avg|mean|median|quantile\w*|stddev\w*|round|abs|[*/])$/i;
const OF_DATES = /^(?:year|quarter|month\w*|week\w*|day\w*|hour|date\w*|strftime)$/i;
const LOGIC = /^(?:CONJUNCTION_|OPERATOR_NOT$)/;
const FAILS_ON_NULL = /^COMPARE_(?!.*DISTINCT)/;
const KEEPS_NULL = /^(?:[-+*/]|abs|round)$/i;
const ADDING = /^(?:f?sum|avg|mean|median|min|max|quantile\w*|stddev\w*)$/i;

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
const usesIn = ({ nodes, tables }: Fenced) => {
  const parentOf = new Map(nodes.flatMap((parent) => operandsOf(parent).map((node) => [node, parent] as const)));
  const sorted = new Set(nodes.map((node) => "null_order" in node && node["expression"]));
  const keyOf = (node: Node) => node.column_names?.join(".").toLowerCase();
  const aliased = Map.groupBy(nodes, ({ alias }) => alias?.toLowerCase() ?? "");
  // In `sum(cost) AS cost … ORDER BY cost`, only the first is a column.
  const isAlias = (node: Node) =>
    aliased.get(keyOf(node) ?? "")?.some((named) => sorted.has(node) || !columnsIn(named).includes(keyOf(node) ?? ""));
  const isCompared = (node: Node): boolean => {
    const parent = parentOf.get(node);
    if (!parent) return false;
    return KEEPS_NULL.test(parent.function_name ?? "") ? isCompared(parent) : FAILS_ON_NULL.test(String(parent.type));
  };
  const references = nodes.filter((node) => node.column_names && !isAlias(node));
  return [...Map.groupBy(references, keyOf).values()].map((places) => {
    const names = places[0]?.column_names ?? [];
    const isFirst = (name = "") => names.length > 1 && name.toLowerCase() === names[0]?.toLowerCase();
    const view = tables.find(({ name, node }) => isFirst(node.alias ?? name))?.view;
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
    const isWhere = nodes.some((node) => places.includes(node.where_clause ?? node.filter ?? {}));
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
      isCompared: places.some(isCompared),
      isShown: parents.length === 0 && !isWhere,
      isTestedForNull: parents.some(isIn(/^OPERATOR_IS_NULL$/)),
      /** It stands alone where a condition belongs. */
      isCondition: isWhere || parents.some(isIn(LOGIC)),
      /** The column that it is compared with, as the key of a join is. */
      partner: others.find(({ column_names }) => column_names),
    };
  });
};

/** The names that the outermost SELECT shows, groups by or sorts by, and that stand nowhere else. */
const onlyListed = ({ root, nodes }: Fenced) => {
  const sorted = root.modifiers?.flatMap(({ orders = [] }) => orders.map(({ expression }) => expression)) ?? [];
  const all = [...(root.select_list ?? []), ...(root.group_expressions ?? []), ...sorted];
  const listed = all.filter(({ column_names, alias }) => column_names && !alias);
  const others = nodes.filter((node) => (node.column_names ?? node.using_columns) && !listed.includes(node));
  return new Set(columnsIn(listed)).difference(new Set(columnsIn(others)));
};

export const inspect = (query: Fenced) => {
  const { root, nodes, tables } = query;
  const names = new Set(columnsIn(root));
  const wholeRows = new Set(tables.flatMap(({ name, node }) => [name.toLowerCase(), node.alias?.toLowerCase()]));
  const takesWholeRows = (node: Node) =>
    node.class === "STAR" ||
    node.class === "POSITIONAL_REFERENCE" ||
    node.type === "PIVOT" ||
    node["ref_type"] === "NATURAL" ||
    node["column_name_alias"] !== undefined ||
    (node.column_names?.length === 1 && wholeRows.has(node.column_names[0]?.toLowerCase()));
  const [uses, usesAll] = [usesIn(query), nodes.some(takesWholeRows)];
  const writtenWhere = (test: (use: (typeof uses)[number]) => boolean) =>
    new Set(uses.filter(test).map(({ written }) => written.toLowerCase()));
  return {
    root,
    tables,
    /** Every word of a column's name, in lower case: aliases and fields of structs too. */
    names,
    uses,
    onlyListed: usesAll ? undefined : onlyListed(query),
    aliases: new Set(nodes.flatMap(({ alias }) => alias?.toLowerCase() ?? [])),
    comparisons: nodes.flatMap(comparisonsIn),
    /** The names that a sum, an average or the like is taken of. */
    added: new Set(nodes.flatMap((node) => (ADDING.test(node.function_name ?? "") ? columnsIn(node.arguments) : []))),
    testedForNull: writtenWhere(({ isTestedForNull }) => isTestedForNull),
    conditions: writtenWhere(({ isCondition }) => isCondition),
    /** It counts rows or adds them up, so a row that is there twice changes its result. */
    isFigure: nodes.some(({ function_name: name = "" }) => /^(?:count|f?sum|avg|mean|median)/i.test(name)),
    /** It has a number such as 0.1, or a term such as `1 - x`, as one would for a percentage kept as a fraction. */
    hasFractions: nodes.some(suggestsFraction),
    usesAll,
  };
};

export type Inspected = ReturnType<typeof inspect>;
