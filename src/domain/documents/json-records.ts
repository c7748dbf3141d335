// In JSON that is no table, such as an OpenAPI file, a match is quoted as its whole record, with what that refers to.
import { Option } from "effect";
import { createScanner, visit } from "jsonc-parser";
import { entryBytes, type Passage } from "../reply/passage.ts";
import type { Query, Selection } from "../reply/selection.ts";
import { matcherOf } from "../text/matcher.ts";
import { pathOver } from "./json.ts";
import type { Ranked } from "./ranking.ts";

/** An object or an array, and where it stands in the text. */
interface Value {
  readonly parent: Value | undefined;
  readonly key: string | number;
  /** From its key, if it has one. */
  readonly start: number;
  readonly line: number;
  end: number;
  /** It is an object with a string, number or boolean of its own. One without merely lists records. */
  isRecord: boolean;
  readonly inner: Array<Value>;
}

export interface JsonOutline {
  readonly text: string;
  readonly root: Value;
}

/** The parser recurses. */
const MAX_DEPTH = 200;

/** Undefined for JSON that is malformed or nested too deep. */
export const outlineOf = (text: string): JsonOutline | undefined => {
  const top: Value = { parent: undefined, key: "", start: 0, line: 1, end: 0, isRecord: false, inner: [] };
  const open = [{ value: top, items: 0 }];
  let member: Pick<Value, "key" | "start" | "line"> | undefined;
  const refuse = () => {
    throw new SyntaxError();
  };
  const begin = (offset: number, _: number, line: number) => {
    const outer = open.length > MAX_DEPTH ? refuse() : (open.at(-1) ?? refuse());
    const place = member ?? { key: outer.items++, start: offset, line: line + 1 };
    const value = {
      parent: outer.value === top ? undefined : outer.value,
      ...place,
      end: 0,
      isRecord: false,
      inner: [],
    };
    outer.value.inner.push(value);
    open.push({ value, items: 0 });
    member = undefined;
  };
  const end = (offset: number) => void ((open.pop() ?? refuse()).value.end = offset + 1);
  try {
    visit(text, {
      onObjectProperty: (key, start, _, line) => void (member = { key, start, line: line + 1 }),
      onLiteralValue() {
        const outer = open.at(-1) ?? refuse();
        outer.items++;
        outer.value.isRecord ||= member !== undefined;
        member = undefined;
      },
      onObjectBegin: begin,
      onArrayBegin: begin,
      onObjectEnd: end,
      onArrayEnd: end,
      onError: refuse,
    });
  } catch {
    return undefined;
  }
  return top.inner[0] && { text, root: top.inner[0] };
};

/** The outermost records that overlap a stretch of the text, of those that are no longer than `most`. */
const recordsIn = (outer: Value, from: number, to: number, most: number): ReadonlyArray<Value> =>
  outer.inner
    .filter(({ start, end }) => start < to && end > from)
    .flatMap((value) => (value.isRecord && value.end - value.start <= most ? value : recordsIn(value, from, to, most)));

const keysOf = ({ parent, key }: Value): ReadonlyArray<string | number> => (parent ? [...keysOf(parent), key] : []);

const REFERENCE = /"\$ref"\s*:\s*"#\\?\/((?:[^"\\]|\\.){1,500})"/g;

const percentDecoded = Option.liftThrowable(decodeURIComponent);

/** What a record's `$ref`s point to within the same file. */
const referencesOf = ({ text, root }: JsonOutline, { start, end }: Value) =>
  Array.from(text.slice(start, end).matchAll(REFERENCE), ([, pointer = ""]) =>
    String(JSON.parse(`"${pointer}"`))
      .split("/")
      .map((key) =>
        Option.getOrElse(percentDecoded(key), () => key)
          .replaceAll("~1", "/")
          .replaceAll("~0", "~"),
      )
      .reduce<Value | undefined>((outer, key) => outer?.inner.find((value) => `${value.key}` === key), root),
  ).filter((value) => value !== undefined);

const LINE_CHARS = 200;

/** A record without its indentation, in few lines. Each has the number of the line on which it begins. */
const compacted = (source: string, firstLine: number) => {
  const scanner = createScanner(source, true);
  const [texts, lines] = [[""], [firstLine]];
  for (scanner.scan(); scanner.getTokenLength() > 0; scanner.scan()) {
    const [last = "", number] = [texts.at(-1), firstLine + scanner.getTokenStartLine()];
    const token = source.slice(scanner.getTokenOffset(), scanner.getPosition());
    if (last.length > LINE_CHARS && last.endsWith(",") && number !== lines.at(-1)) {
      texts.push(token);
      lines.push(number);
    } else texts[texts.length - 1] = last + token;
  }
  return { text: texts.join("\n"), lines };
};

/** Indentation may be most of a record's length, and `max_bytes` can be raised. */
const MAX_RECORD_BUDGETS = 12;
const MAX_RECORDS = 6;
const MAX_REFERENCES = 40;
/** Another record is quoted only if it scores this share of the best. */
const NEAR_THE_BEST = 0.7;

/** Puts the records that hold the best parts ahead of a selection. Only they are in the first reply. */
export const withRecords = <Chosen extends Omit<Selection, "inputBytes">>(
  selection: Chosen,
  ranked: ReadonlyArray<Ranked>,
  outline: JsonOutline,
  query: Query,
): Chosen => {
  const { text, root } = outline;
  const { weights, hits } = matcherOf(query);
  const sourceOf = ({ start, end }: Value) => text.slice(start, end);
  const worthOf = (words: string) =>
    [...new Set(hits(words).map(({ key }) => key))].reduce((sum, key) => sum + (weights[key] ?? 0), 0);
  const most = Math.min(query.budget * MAX_RECORD_BUDGETS, text.length / 2);

  const scores = new Map<Value, number>();
  for (const { indexed, score } of ranked.slice(0, MAX_RECORDS)) {
    const { offset = 0, text: own, symbol = "" } = indexed.part;
    const rated = recordsIn(root, offset, offset + own.length, most)
      .map((value) => ({ value, worth: worthOf(`${keysOf(value).join(" ")} ${sourceOf(value)}`) }))
      .sort((a, b) => b.worth - a.worth);
    // The match may be in a value beside the records, such as a version at the top of the file.
    const best = rated.filter(
      ({ worth }) => worth > 0 && worth === rated[0]?.worth && worth * 2 > worthOf(`${symbol} ${own}`),
    );
    if (best.length === 0 && scores.size === 0) return selection;
    if (score < (ranked[0]?.score ?? 0) * NEAR_THE_BEST) break;
    for (const { value } of best) if (!scores.has(value)) scores.set(value, score);
  }

  const [first, ...others] = scores.keys();
  if (!first) return selection;
  const followed = new Set([first]);
  for (const value of followed) {
    for (const target of referencesOf(outline, value)) if (followed.size <= MAX_REFERENCES) followed.add(target);
  }
  const direct = new Set([first, ...referencesOf(outline, first)]);
  const path = selection.passages[0]?.path;
  const passageOf = (value: Value): Passage => {
    const source = sourceOf(value);
    const whole = { path, start: value.line, end: value.line + source.split("\n").length - 1, text: source };
    const symbol = pathOver(keysOf(value), keysOf(value));
    const score = scores.get(followed.has(value) ? first : value) ?? 1;
    const compact = compacted(source, value.line);
    const note = followed.has(value) && value !== first ? "by $ref" : undefined;
    const isShort = followed.size === 1 && entryBytes(whole) <= query.budget / 2;
    return { ...whole, ...(isShort ? { brief: compact } : compact), symbol, note, score, needed: direct.has(value) };
  };

  const records = [...new Set([...followed, ...others])].map(passageOf);
  return {
    ...selection,
    passages: [...records, ...selection.passages],
    total: selection.total + records.length,
    layout: { quoted: 1, located: Math.min(records.length, MAX_RECORDS), most: records.length },
  };
};
