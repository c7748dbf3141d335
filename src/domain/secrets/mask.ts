import { MASK } from "./names.ts";
import { patternSpans, type Span } from "./patterns.ts";
import { ruleSetSpans } from "./rule-set.ts";

export { MASK };

/** Between two strings. No rule matches across it, as one for a whole private key would across line ends. */
const BOUNDARY = "\n\0\n";
const MAX_RECURRING = 1000;
const isWordAt = (text: string, offset: number) => /\w/.test(text.charAt(offset));

/** Where else the sure secrets stand, as whole words. */
const recurrences = (text: string, spans: ReadonlyArray<Span>) => {
  const values = new Set(spans.filter(({ recurs }) => recurs).map(({ from, to }) => text.slice(from, to)));
  return [...values].slice(0, MAX_RECURRING).flatMap((value) => {
    const found: Array<Span> = [];
    for (let from = text.indexOf(value); from !== -1; from = text.indexOf(value, from + value.length)) {
      const to = from + value.length;
      if (!isWordAt(text, from - 1) && !isWordAt(text, to)) found.push({ from, to, recurs: false });
    }
    return found;
  });
};

/** A `path` is left as it is: masked, it would lead nowhere. */
const mapStrings = <A>(value: A, change: (text: string) => string): A => {
  if (typeof value === "string") return change(value) as A;
  if (Array.isArray(value)) return value.map((item: unknown) => mapStrings(item, change)) as A;
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [change(key), key === "path" ? item : mapStrings(item, change)]),
  ) as A;
};

/** Masks the secrets in a string, or in every string and key of some plain data, in one pass. Line counts are kept. */
export const maskSecrets = <A>(value: A): A => {
  const texts: Array<string> = [];
  mapStrings(value, (text) => (texts.push(text), text));
  const all = texts.join(BOUNDARY) + BOUNDARY;
  const found = [...patternSpans(all), ...ruleSetSpans(all)];
  if (found.length === 0) return value;

  const hidden = new Uint8Array(all.length);
  for (const { from, to } of [...found, ...recurrences(all, found)]) hidden.fill(1, from, to);
  let offset = 0;
  return mapStrings(value, (text) => {
    const own = hidden.subarray(offset, offset + text.length);
    offset += text.length + BOUNDARY.length;
    let masked = "";
    let at = 0;
    for (let from = own.indexOf(1); from !== -1; from = own.indexOf(1, at)) {
      const end = own.indexOf(0, from);
      const to = end === -1 ? text.length : end;
      masked += text.slice(at, from) + text.slice(from, to).replace(/[^\n]+/g, MASK);
      at = to;
    }
    return masked + text.slice(at);
  });
};
