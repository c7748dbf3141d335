import { Predicate, Result, Schema, SchemaAST } from "effect";
import { closest, distance } from "fastest-levenshtein";

const fieldsOf = (ast: SchemaAST.AST) =>
  new Map(SchemaAST.isObjects(ast) ? ast.propertySignatures.map(({ name, type }) => [String(name), type]) : []);

const itemOf = (ast: SchemaAST.AST) => (SchemaAST.isArrays(ast) ? ast.rest[0] : undefined);

const MAX_SLIPS = 2;

/** The key that was misspelt, else a required one or a `task` that is missing: `question` means `task`, though it is nearer `text`. */
const meantBy = (key: string, fields: ReturnType<typeof fieldsOf>, given: object) => {
  const nearest = closest(key, [...fields.keys()]);
  const missing = [...fields].flatMap(([name, field]) =>
    (SchemaAST.isOptional(field) && name !== "task") || name in given ? [] : [name],
  );
  return missing.length === 0 || distance(key, nearest) <= MAX_SLIPS ? nearest : closest(key, missing);
};

/** A sentence for each key that the schema does not know, naming the nearest that it does. */
const unknownKeys = (ast: SchemaAST.AST, value: unknown, prefix = ""): ReadonlyArray<string> => {
  const item = itemOf(ast);
  if (item && Array.isArray(value)) return value.flatMap((each) => unknownKeys(item, each, prefix));
  const fields = fieldsOf(ast);
  if (fields.size === 0 || !Predicate.isObject(value)) return [];
  return Object.entries(value).flatMap(([key, inner]) => {
    const field = fields.get(key);
    if (field) return unknownKeys(field, inner, `${prefix}${key}.`);
    const shown = key.slice(0, 60);
    return [`Unknown key "${prefix}${shown}". Did you mean "${prefix}${meantBy(shown, fields, value)}"?`];
  });
};

const oneLine = (message: string) =>
  message.replace(
    /\n +at ((?:\[[^\]]*\])+)/g,
    (_, path: string) => ` at ${path.replaceAll('["', ".").replaceAll('"]', "").slice(1)}`,
  );

/** Decodes a value, or says in a sentence what is wrong with it. */
export const decodeStrictly = <A>(schema: Schema.Codec<A, unknown>, value: unknown): Result.Result<A, string> =>
  Result.mapError(
    Schema.decodeUnknownResult(schema)(value, { onExcessProperty: "error" }),
    (error) => unknownKeys(SchemaAST.toEncoded(schema.ast), value)[0] ?? `${oneLine(error.message)}.`,
  );

const spelt = (ast: SchemaAST.AST, text: string): unknown => {
  const parsed = Result.getOrUndefined(
    Result.try((): unknown => JSON.parse(SchemaAST.isBoolean(ast) ? text.toLowerCase() : text)),
  );
  if (SchemaAST.isArrays(ast)) return Array.isArray(parsed) ? parsed : [text];
  return SchemaAST.isBoolean(ast) || SchemaAST.isNumber(ast) || SchemaAST.isObjects(ast) ? (parsed ?? text) : text;
};

const isEmpty = (value: unknown) =>
  value === null || value === undefined || value === "" || (Array.isArray(value) && value.length === 0);

const tidy = (ast: SchemaAST.AST, given: unknown): unknown => {
  const value = typeof given === "string" && given !== "" && !SchemaAST.isString(ast) ? spelt(ast, given) : given;
  const item = itemOf(ast);
  if (item && Array.isArray(value)) return value.filter((each) => !isEmpty(each)).map((each) => tidy(item, each));
  const fields = fieldsOf(ast);
  if (fields.size === 0 || !Predicate.isObject(value)) return value;
  return Object.fromEntries(
    Object.entries(value).flatMap(([key, inner]) => {
      const field = fields.get(key);
      const tidied = field ? tidy(field, inner) : inner;
      return isEmpty(tidied) && (!field || SchemaAST.isOptional(field)) ? [] : [[key, tidied]];
    }),
  );
};

/** Decodes arguments as agents really send them: values spelt as strings, and empty ones for those left out. */
export const decodeArguments = <A>(schema: Schema.Codec<A, unknown>, value: unknown) =>
  decodeStrictly(schema, tidy(SchemaAST.toEncoded(schema.ast), value ?? {}));
