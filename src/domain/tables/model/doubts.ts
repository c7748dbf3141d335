import { focusWords, TOKEN, words } from "../../text/words.ts";
import { monthNumber } from "../cells/dates.ts";
import { isCurrency } from "../cells/numbers.ts";
import { type Mention, subjectOf } from "../question/mentions.ts";
import { folded } from "../cells/values.ts";
import { type Filter, listsRows, type Plan } from "../plan/plan.ts";
import { conditionOf } from "../reply/report.ts";
import { unmetCalls } from "./wording.ts";

const FILE_NAME = /(?<!\S)\S{1,200}\.(?:csv|tsv|jsonl|ndjson|xlsx)\b/gi;

const numbersIn = (text: string) => (text.replace(/(?<=\d),(?=\d{3})/g, "").match(/\d+(?:\.\d+)?/g) ?? []).map(Number);

/** "unpaid" names the column "is_paid". */
export const namesColumn = (task: string, { named, column }: Mention) =>
  named > 0 || (column.name.length > 2 && folded(task).includes(folded(column.name).replace(/^(?:is|has)_/, "")));

/** A filter must come from the question: by its value, or by its column if it has no value to speak of. */
const isStated = ({ op, value = "" }: Filter, task: string, mention: Mention | undefined) => {
  const text = String(value);
  const type = mention?.column.format.type ?? "number";
  const isNamed = !mention || namesColumn(task, mention);
  if (op === "empty" || op === "not_empty" || /^(?:true|false|yes|no|y|n)$/i.test(text)) return isNamed;
  if (type !== "number" && type !== "date") return words(text).some((word) => words(task).includes(word));
  const [number = NaN] = numbersIn(text);
  if (numbersIn(task).includes(number)) return true;
  // A year ends where the next begins, and a flag or a sign is asked for in words.
  if (type === "date") return numbersIn(task).includes(number - 1) || /\b(?:last|past|this)\b/i.test(task);
  return isNamed && (number === 0 || (number === 1 && mention?.column.figures?.max === 1));
};

const strayFilters = ({ filter }: Plan, task: string, mentions: ReadonlyArray<Mention>) =>
  filter
    .filter(
      (one) =>
        !isStated(
          one,
          task,
          mentions.find(({ column }) => column.name === one.column),
        ),
    )
    .map((one) => `The question does not state the filter ${conditionOf(one)}.`);

const ignoredValues = ({ filter, group }: Plan, task: string, mentions: ReadonlyArray<Mention>) => {
  const used = filter.map(({ value }) => folded(String(value ?? "")));
  const names = new Set(mentions.flatMap(({ column }) => words(column.name)));
  return mentions
    .filter(({ column }) => !group.includes(column.name))
    .flatMap(({ values }) => values)
    .filter((value) => folded(task).includes(folded(value)) && !words(value).every((word) => names.has(word)))
    .filter(
      (value) => !used.some((text) => text !== "" && (folded(value).includes(text) || text.includes(folded(value)))),
    )
    .map((value) => `The plan ignores ${JSON.stringify(value)}, which the question names.`);
};

const ignoredNumbers = (plan: Plan, task: string, mentions: ReadonlyArray<Mention>) => {
  const used = numbersIn(`${JSON.stringify(plan)} ${mentions.map(({ column }) => column.name).join(" ")}`);
  return numbersIn(task.replace(FILE_NAME, "").replace(/\bq[1-4]\b/gi, ""))
    .filter((number) => !used.includes(number))
    .map((number) => `The plan ignores ${number}, which the question names.`);
};

/** A number that the question has once is one condition. */
const reusedNumbers = ({ filter }: Plan, task: string) =>
  [...Map.groupBy(filter, ({ value }) => Number(String(value).replaceAll(",", "") || NaN))]
    .filter(([number, uses]) => {
      const columns = new Set(uses.map(({ column }) => column));
      return number > 1 && columns.size > Math.max(1, numbersIn(task).filter((said) => said === number).length);
    })
    .map(([number]) => `The plan compares several columns with ${number}.`);

const ignoredColumns = (plan: Plan, mentions: ReadonlyArray<Mention>) => {
  const used = JSON.stringify(plan);
  return mentions
    .filter(
      ({ column, inFull }) => inFull && !listsRows(plan) && !used.includes(JSON.stringify(column.name).slice(1, -1)),
    )
    .map(({ column }) => `The plan ignores the column ${column.name}, which the question names.`);
};

/** The words of a question that are in neither the plan nor a column's name. */
export const unusedWords = (plan: Plan, task: string, mentions: ReadonlyArray<Mention>) => {
  const used = new Set(words(`${JSON.stringify(plan)} ${mentions.map(({ column }) => column.name).join(" ")}`));
  const tokens = subjectOf(task.replace(FILE_NAME, "")).match(TOKEN) ?? [];
  return tokens.filter((token) => !/^\d/.test(token) && focusWords(token).some((word) => !used.has(word)));
};

/** A capital within a sentence marks a name, which the table may hold in a column too varied to list. */
export const ignoredNames = (plan: Plan, task: string, mentions: ReadonlyArray<Mention>) => {
  const hasDate = plan.filter.some(({ value }) => /\d{4}/.test(String(value)));
  return unusedWords(plan, task, mentions)
    .filter((token) => /^\p{Lu}/u.test(token) && new RegExp(`[^.?!:\\s] +["']?${token}`).test(task))
    .filter((token) => !(hasDate && (monthNumber(token) > 0 || /^Q\d$/.test(token))) && !isCurrency(token))
    .map((token) => `The plan ignores ${JSON.stringify(token)}, which the question names.`);
};

/** The arithmetic is exact whatever the plan, so the risk is a plan for another question. These are its signs. */
export const doubtsAbout = (plan: Plan, task: string, mentions: ReadonlyArray<Mention>) => [
  ...new Set([
    ...strayFilters(plan, task, mentions),
    ...ignoredValues(plan, task, mentions),
    ...ignoredNames(plan, task, mentions),
    ...ignoredNumbers(plan, task, mentions),
    ...reusedNumbers(plan, task),
    ...ignoredColumns(plan, mentions),
    ...unmetCalls(plan, task, mentions),
  ]),
];
