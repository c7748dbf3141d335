import { Schema } from "effect";
import { focusWords } from "../../text/words.ts";
import { monthNumber } from "../cells/dates.ts";
import { type Mention, subjectOf } from "../question/mentions.ts";
import { namesColumn } from "./doubts.ts";
import { PERIODS } from "../plan/fields.ts";
import { Aggregate, Filter, type Operator } from "../plan/plan.ts";
import { isAskedFigure, isAskedGroup } from "./wording.ts";

/** A plan as a model writes it: flat, with every key required. */
export interface Draft {
  readonly action: "calculate" | "list" | "read";
  readonly filter: ReadonlyArray<Filter>;
  readonly group: ReadonlyArray<string>;
  readonly aggregate: ReadonlyArray<Aggregate>;
  readonly sort: string;
  readonly order: "desc" | "asc";
  readonly limit: number;
}

export const [NO_SORT, BY_RESULT] = ["none", "result"];
const MAX_GUESSES = 12;
const TEXT_OPS: ReadonlyArray<Operator> = ["=", "!=", "contains"];
const ORDER_OPS: ReadonlyArray<Operator> = ["=", "!=", ">", ">=", "<", "<="];
/** What may be a value that no column is known to have: a quotation, a name, an id, or the word after a cue. */
const GUESSES = [
  /(?<=")[^"]{1,80}(?=")|(?<=(?<!\w)')[^']{1,80}(?=')/g,
  /(?<=[^.?!:\s] )\p{Lu}[\p{L}\d-]{0,40}(?: \p{Lu}[\p{L}\d-]{0,40}){0,4}/gu,
  /(?<![\w@.-])(?:\w{1,40}(?:[@.-]\w{1,40}){1,6}|[a-z]{0,20}\d\w{1,40})/gi,
  /(?<=\b(?:in|from|for|is|named|about|mentions?|contains?|containing) )\p{Ll}{1,40}/gu,
];
const RANK = /\b(?:top|bottom|first) \d+|\b\d+ (?:most|least|highest|lowest|largest|smallest|biggest)/gi;

const namesOf = (mentions: ReadonlyArray<Mention>, ...types: ReadonlyArray<string>) =>
  mentions.filter(({ column }) => types.includes(column.format.type)).map(({ column }) => column.name);

/** Revenue is seldom a column of its own. */
export const products = (mentions: ReadonlyArray<Mention>) => {
  const numbers = namesOf(mentions, "number");
  const amount = numbers.find((name) => /qty|quantity|units|hours|shares/i.test(name));
  const price = numbers.find((name) => name !== amount && /price|cost|rate/i.test(name));
  return (amount && price ? [`${amount} * ${price}`] : []).filter((name) => isAskedFigure(name, mentions));
};

export const periods = (task: string, mentions: ReadonlyArray<Mention>) =>
  namesOf(mentions, "date")
    .flatMap((name) => Object.keys(PERIODS).map((period) => `${period}(${name})`))
    .filter((name) => isAskedGroup(name, task, mentions));

const guessedValues = (task: string, mentions: ReadonlyArray<Mention>) => {
  const known = new Set(focusWords(mentions.flatMap(({ column, values }) => [column.name, ...values]).join(" ")));
  const found = new Set(GUESSES.flatMap((pattern) => task.replace(RANK, "").match(pattern) ?? []));
  return [...found]
    .filter((guess) => monthNumber(guess) === 0 && focusWords(subjectOf(guess)).some((word) => !known.has(word)))
    .slice(0, MAX_GUESSES);
};

/** An empty enum breaks a backend's grammar, so a choice with nothing to choose is left out. */
const conditions = (columns: ReadonlyArray<string>, ops: ReadonlyArray<Operator>, values?: ReadonlyArray<string>) => {
  if (columns.length === 0 || values?.length === 0) return [];
  const value = values ? Schema.Literals([...new Set(values)]) : Schema.String.check(Schema.isMaxLength(30));
  return [Schema.Struct({ column: Schema.Literals(columns), op: Schema.Literals(ops), value })];
};

const filterChoices = (
  task: string,
  mentions: ReadonlyArray<Mention>,
): ReadonlyArray<Schema.Codec<Filter, unknown>> => {
  const named = mentions.filter((mention) => namesColumn(task, mention));
  const numbers = task.replace(RANK, "").match(/(?<![\w.,])-?\d+(?:,\d{3})*(?:\.\d+)?/g) ?? [];
  const signs = /\b(?:negative|positive|zero|free)\b/i.test(task) ? ["0"] : [];
  const hasDate = /(?:19|20)\d\d|\b(?:last|past|this) /i.test(task);
  const flags = named.filter(({ column }) => column.values?.length === 2 || column.figures?.max === 1);
  const guesses = guessedValues(task, mentions);
  const canBeEmpty = /\b(?:no|not|without|empty|missing|blank|null|ha[sv]e? an?)\b/i.test(task) ? named : [];
  return [
    ...mentions.flatMap(({ column, values }) => conditions([column.name], TEXT_OPS, values)),
    ...flags.flatMap(({ column }) =>
      conditions([column.name], ["="], column.values?.map(([value]) => value) ?? ["0", "1"]),
    ),
    ...conditions([...namesOf(mentions, "number"), ...products(mentions)], ORDER_OPS, [
      ...numbers.slice(0, MAX_GUESSES),
      ...signs,
    ]),
    ...conditions(hasDate ? namesOf(mentions, "date") : [], ORDER_OPS),
    ...conditions(namesOf(mentions, "text"), TEXT_OPS, guesses),
    ...conditions(
      canBeEmpty.map(({ column }) => column.name),
      ["empty", "not_empty"],
      [""],
    ),
  ];
};

/** With no choice, a list of `any` that must stay empty: Ollama refuses the schema of an empty tuple. */
const upTo = <A>(most: number, any: Schema.Codec<A, unknown>, choices: ReadonlyArray<Schema.Codec<A, unknown>>) =>
  Schema.Array(choices.length === 0 ? any : Schema.Union(choices)).check(
    Schema.isMaxLength(choices.length === 0 ? 0 : most),
  );

const figures = (fns: ReadonlyArray<Aggregate["fn"]>, columns: ReadonlyArray<string>) =>
  columns.length === 0 ? [] : [Schema.Struct({ fn: Schema.Literals(fns), column: Schema.Literals(columns) })];

/** A small model fills every slot that it is offered, so it is offered only what the question gives a reason for. */
export const draftSchema = (task: string, mentions: ReadonlyArray<Mention>): Schema.Codec<Draft, unknown> => {
  const all = mentions.map(({ column }) => column.name);
  const numbers = [...namesOf(mentions, "number"), ...products(mentions)];
  const groups = [...all.filter((name) => isAskedGroup(name, task, mentions)), ...periods(task, mentions)];
  return Schema.Struct({
    action: Schema.Literals(["calculate", "list", "read"]),
    filter: upTo(4, Filter, filterChoices(task, mentions)),
    group: upTo(2, Schema.String, groups.length === 0 ? [] : [Schema.Literals(groups)]),
    aggregate: upTo(3, Aggregate, [
      Schema.Struct({ fn: Schema.Literal("count") }),
      ...figures(["distinct"], all),
      ...figures(["sum", "mean", "median"], numbers),
      ...figures(["min", "max"], [...numbers, ...namesOf(mentions, "date")]),
    ]),
    sort: Schema.Literals([...new Set([NO_SORT, BY_RESULT, ...all, ...numbers])]),
    order: Schema.Literals(["desc", "asc"]),
    limit: Schema.Int.check(Schema.isBetween({ minimum: 0, maximum: 1000 })),
  });
};
