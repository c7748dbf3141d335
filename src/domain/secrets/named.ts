// Secrets that are known by the name beside them.
import type { Kind } from "./files.ts";
import { isPlaceholder, isSecretValue, looksRandom, readsAsCode } from "./literals.ts";
import { type Certainty, certaintyOf, NAME_HINT } from "./names.ts";
import type { Span } from "./spans.ts";

const { raw } = String;
const MAX_NAME_CHARS = 80;
const MAX_LOOK_BACK = 200;
/** In a log, a shorter value after `token=` or `pass=` is more often a count or a word. */
const MIN_SETTING_CHARS = 10;

/** A secret's name in a text. */
interface Name {
  readonly text: string;
  readonly word: string;
  /** Its line up to the name. */
  readonly before: string;
  readonly end: number;
  readonly certainty: Certainty;
  readonly kind: Kind;
}

interface Value extends Span {
  readonly value: string;
  readonly isQuoted: boolean;
}

const sticky = (source: string) => new RegExp(source, "iyd");

const matchAt = (pattern: RegExp, text: string, offset: number) => {
  pattern.lastIndex = offset;
  return pattern.exec(text);
};

/** Where a match that begins at the name's end stops. */
const past = (pattern: RegExp, { text, end }: Name) => (matchAt(pattern, text, end) ? pattern.lastIndex : undefined);

/** A string that is still open at the end of its line has been cut there. */
const QUOTED = sticky(
  raw`(?:[bru@]|<!\[CDATA\[)?(?:\\(["'])(.{0,4096}?)\\\1|(["'\x60])(?:\3\3)?((?:\\.|''(?=\w)|(?!\3).){0,8192})(?:\3|(?<=…)))`,
);
const WORD = sticky(raw`([^\s"'\x60]{1,8192}?)(?=[;&,][\w .]{1,30}=|[;,]?(?:\\[nr"]|[\s"'\x60]|</|$))`);
const REST_OF_LINE = sticky(raw`(\S.{0,8192}?)(?=[ \t]+[#;].*|[ \t]*\\?\r?(?:\n|$))`);

/** The quoted string or the bare word that begins at an offset. */
export const valueAt = (text: string, offset: number, bare = WORD): Value | undefined => {
  const quoted = matchAt(QUOTED, text, offset);
  const [from, to] = (quoted ?? matchAt(bare, text, offset))?.indices?.findLast(Boolean) ?? [];
  return from === undefined || to === undefined
    ? undefined
    : { from, to, value: text.slice(from, to), isQuoted: quoted !== null };
};

const ifSecret = (found: Value | undefined, { certainty }: Name, kind: Kind) =>
  found && isSecretValue(found.value, certainty, kind) ? found : undefined;

/** Outside source code, this is read as a setting, wherever it stands. */
const asSetting = ({ kind }: Name) => (kind === "code" ? kind : "settings");

const CLOSE = raw`(?:\\?["'])?`;
const SIGN = sticky(
  raw`${CLOSE}\]?(?: ?: ?[\w&'<>[\]?]{1,20}(?: str)?(?= =)| string(?= =)|\[\d*\])?[ \t]{0,80}(?:=>|[:?|]{1,2}=|<-|=(?![=~])|:-(?=\S)|:(?!:))[ \t]{0,80}(?:&\w+ |!!\w+ )?`,
);
/** The name is the first thing on its line, after a diff's sign, a list's dash or a comment's mark. */
const STARTS_LINE = /^[-+ \t#;]*(?:export |set |ENV |ARG )?["']?$/;
const isInString = (before: string) => (before.match(/(?<!\\)["'`]/g)?.length ?? 0) % 2 === 1;

/** Whether an unquoted value in a log or in prose is written as a setting is, and not as a statement. */
const isWrittenAsSetting = ({ text, word, before }: Name, sign: string, { value, to }: Value) => {
  if (!readsAsCode(value) || word.startsWith("--")) return true;
  if (/[.([]|[,)]$/.test(value) || certaintyOf(value) !== undefined || text[to] === ",") return false;
  if (sign === "=") return !/[(,] ?$/.test(before);
  const endsLine = /^[ \t]*(?:#|\r?\n|$)/.test(text.slice(to, to + 20));
  return sign.startsWith(":") && endsLine && (STARTS_LINE.test(before) || word === word.toUpperCase());
};

/** `name = value`, `name: value` and their like. */
const assigned = (name: Name) => {
  const { text, before, kind } = name;
  const offset = past(SIGN, name);
  if (offset === undefined) return undefined;
  const sign = text.slice(name.end, offset);
  const isChoice = /\? *["']?$/.test(before) && /^["']? :/.test(sign);
  if (isChoice || /\bcase ["']?$/.test(before)) return undefined;

  const fillsLine = kind === "settings" && STARTS_LINE.test(before) && !/^["']|^=$/.test(sign);
  const found = valueAt(text, offset, fillsLine ? REST_OF_LINE : WORD);
  if (!found || found.isQuoted) {
    // In `"password=" + value` the quote ends a string.
    const endsString = isInString(before) && !/["']/.test(sign) && /^\s*[+.,)%;]/.test(found?.value ?? "");
    return endsString ? undefined : ifSecret(found, name, kind);
  }
  if (kind === "settings") return /^[{[](?:$|["' ])/.test(found.value) ? undefined : ifSecret(found, name, kind);
  if (kind === "text") {
    const isVariable = sign === "=" && (/^[^a-z]+$|^--/.test(name.word) || found.value.length >= MIN_SETTING_CHARS);
    return isWrittenAsSetting(name, sign, found) ? ifSecret(found, name, isVariable ? "settings" : kind) : undefined;
  }
  const isLiteral =
    (sign === "=" && isInString(before)) || (looksRandom(found.value, 12) && !/[.:_]/.test(found.value));
  return isLiteral ? ifSecret(found, name, kind) : undefined;
};

const SECOND_ARGUMENT = sticky(raw`["'],\s{0,40}`);
const SETTER = /(?:define|set|put|env|config|add|get|fetch)\w*\( ?["']$/i;
const FALLBACK = sticky(raw`["']?[)\]]? (?:\|\||\?\?|\?:|or) `);
const ONLY_ARGUMENT = sticky(raw`\((?=["'][^"'\n]*["']\))`);

/** `define('NAME', 'value')`, `env.NAME || "value"` and `setName("value")`. */
const passed = (name: Name) => {
  const offset =
    (SETTER.test(name.before) ? past(SECOND_ARGUMENT, name) : undefined) ??
    past(FALLBACK, name) ??
    (/(?:^|\.)(?:set|with|password$)/.test(name.word) ? past(ONLY_ARGUMENT, name) : undefined);
  const found = offset === undefined ? undefined : valueAt(name.text, offset);
  return found?.isQuoted ? ifSecret(found, name, "code") : undefined;
};

const ELEMENT = sticky(
  raw`(?:["']?(?: [\w:]+="[^"\n]*"){0,4})>(?:\n[-+]|\s){0,80}(?:<value>)?(?:<!\[CDATA\[)?(?=[^<])`,
);
const ELEMENT_TEXT = sticky(raw`([^<\n]{1,8192}?)(?:\]\]>)?\s{0,80}</`);
const OPENS_ELEMENT = /<(?:\w+:)?$|<(?:entry|\w*prop\w*|param\w*|string|setting|var\w*|item) (?:key|name)=["']$/i;

/** `<name>value</name>` and `<entry key="name">value</entry>`. */
const enclosed = (name: Name) => {
  const offset = OPENS_ELEMENT.test(name.before) ? past(ELEMENT, name) : undefined;
  return offset === undefined ? undefined : ifSecret(valueAt(name.text, offset, ELEMENT_TEXT), name, name.kind);
};

const NAMES_A_PAIR = /(?:name|key|variable|"type)\\?["']?(?:>| ?[:=] ?| )\\?["']?$/i;
const VALUE_FIELD = sticky(
  raw`(?:(?!name\b|key\b|valueFrom)[^}/]|/(?!>)){1,160}?\b(?:\w{0,12}value|default(?= *=))${CLOSE} {0,20}[:=] {0,20}`,
);
const VALUE_ELEMENT = sticky(raw`(?:</[\w:-]+|["'][^<>]{0,80})>[\s+-]{0,80}<(?:[\w:-]*value|string)>`);

/** A name and its value in two fields: `name: NAME` above `value: x`, or `<add key="NAME" value="x"/>`. */
const paired = (name: Name) => {
  if (!NAMES_A_PAIR.test(name.before)) return undefined;
  const earlier = /\bvalue=(?=["'][^<>]*$)/i.exec(name.before);
  const inElement = past(VALUE_ELEMENT, name);
  const offset = earlier
    ? name.end - name.word.length - name.before.length + earlier.index + earlier[0].length
    : (inElement ?? past(VALUE_FIELD, name));
  const found = offset === undefined ? undefined : valueAt(name.text, offset, inElement ? ELEMENT_TEXT : WORD);
  return found?.isQuoted || name.kind !== "code" ? ifSecret(found, name, asSetting(name)) : undefined;
};

const VALUE_BELOW = sticky(
  raw`["']?:[ \t]*\{?\s+(?:[-+]\s+)?(?:["']?(?:type|description|noecho|sensitive|m(?:in|ax)length)["']?:.*\r?\n[-+ \t]*){0,5}["']?(?:value|default(?:value)?)["']?: `,
);

/** A parameter of a template: its name opens a block, which has the secret as its `value` or `default`. */
const declared = (name: Name) => {
  const offset = name.kind === "code" ? undefined : past(VALUE_BELOW, name);
  return offset === undefined ? undefined : ifSecret(valueAt(name.text, offset), name, "settings");
};

const NEXT_WORD = sticky(raw`["'], ?(?=["'])|["']?\r?\n[-+ ]*- |[ \t]{1,40}(?:is )?`);

/** `--name value`, a directive such as `requirepass value`, and SQL's `PASSWORD 'value'`. */
const following = (name: Name) => {
  const { text, word, before, kind } = name;
  const offset = past(NEXT_WORD, name);
  const found = offset === undefined ? undefined : valueAt(text, offset);
  if (!found || /^[-=]/.test(found.value)) return undefined;
  const isSameLine = /[ \t]/.test(text.charAt(name.end));
  if (word.startsWith("-")) {
    // A program's help names the flag too: `--password PASSWORD`, `--token to use`.
    const isHelp = /^(?:[A-Z_]+|[A-Z]?[a-z]{1,8}[.,)]?)$/.test(found.value) && !found.isQuoted;
    return isHelp && (kind !== "settings" || /^[A-Z_]+$/.test(found.value))
      ? undefined
      : ifSecret(found, name, isSameLine ? asSetting(name) : kind);
  }
  if (!isSameLine) return undefined;
  const endsLine = /^["']?;?[ \t]*(?:\r?\n|$)/.test(text.slice(found.to, found.to + 20));
  const isDirective = /^[-+ \t]*(?:ENV |SetEnv |#define )?$/.test(before) && endsLine;
  if (found.isQuoted ? isDirective || word === "PASSWORD" : isDirective && kind !== "code")
    if (found.isQuoted || kind === "settings" || before.includes("ENV") || !readsAsCode(found.value))
      return ifSecret(found, name, kind);
  if (name.certainty === "possible" || kind === "code") return undefined;
  // Further into a line the name may be a word of a sentence, so the value must not be one.
  const isNoWord = found.isQuoted || /[a-z].*\d|-.*-/i.test(found.value);
  const isSetting = kind === "settings" && name.certainty === "sure" && isNoWord && !/#|\/\//.test(before);
  return isSetting ? ifSecret(found, name, kind) : looksRandom(found.value, 12) ? found : undefined;
};

const WORDS_AFTER = sticky(raw`(?: [\w.-]{1,30}){1,3}? (?=["']?[^\s"']*\d)`);

/** A directive or a command may have other arguments between the name and the secret: `auth-pass main SECRET`. */
const furtherOn = (name: Name) => {
  const offset = name.kind === "settings" && name.certainty === "sure" ? past(WORDS_AFTER, name) : undefined;
  const found = offset === undefined ? undefined : valueAt(name.text, offset);
  return found && looksRandom(found.value, 10) && !isPlaceholder(found.value) ? found : undefined;
};

const READINGS = [declared, assigned, passed, enclosed, paired, following, furtherOn];

const HINT = new RegExp(NAME_HINT, "gi");
const NAME_END = sticky(raw`[\w-]{0,${MAX_NAME_CHARS}}(?:\.(?=\w)[\w-]{1,20}){0,3}`);
const isNameCharacter = (character: string) => /[\w.-]/.test(character);

function* namesIn(text: string, kind: Kind): Generator<Name> {
  const known = new Map<string, Certainty | undefined>();
  for (let hint = matchAt(HINT, text, 0); hint;) {
    const end = hint.index + (matchAt(NAME_END, text, hint.index)?.[0].length ?? 1);
    let start = hint.index;
    while (hint.index - start < MAX_NAME_CHARS && isNameCharacter(text.charAt(start - 1))) start--;
    // A single dash at the start of a line is a diff's sign.
    if (/^-(?!-)/.test(text.slice(start, start + 2)) && (start === 0 || text[start - 1] === "\n")) start++;
    const word = text.slice(start, end);
    if (!known.has(word)) known.set(word, certaintyOf(word));
    // In a flag and in a connection string, a token or `Pwd` is no lexer's and no folder.
    const isGiven = word.startsWith("--") || text[start - 1] === ";";
    const certainty = isGiven && known.get(word) === "likely" ? "sure" : known.get(word);
    if (certainty) {
      const behind = text.slice(Math.max(0, start - MAX_LOOK_BACK), start);
      yield { text, word, before: behind.slice(behind.lastIndexOf("\n") + 1), end, certainty, kind };
    }
    hint = matchAt(HINT, text, end);
  }
}

/** The values that stand under or after a secret's name. */
export const namedSpans = (text: string, kind: Kind): ReadonlyArray<Span> => {
  const spans: Array<Span> = [];
  for (const name of namesIn(text, kind)) {
    if (name.end < (spans.at(-1)?.to ?? 0)) continue;
    const found = READINGS.reduce<Value | undefined>((first, read) => first ?? read(name), undefined);
    if (found) spans.push(found);
  }
  return spans;
};
