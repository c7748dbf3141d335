import { isBareSecret, isLiteral, isMixed, isQuotedSecret, isRandom, isTokenLike } from "./values.ts";

export interface Span {
  readonly from: number;
  readonly to: number;
  /** The value is surely a secret, and so is one wherever else it stands. */
  readonly recurs: boolean;
}

interface Pattern {
  /** Its last group, or else the whole match, is the secret. */
  readonly find: RegExp;
  readonly accept: (value: string) => boolean;
  readonly recurs?: boolean;
}

const { raw } = String;
const PASSWORD = raw`(?:pass(?:word|wd|phrase)|(?<![a-z\n]|^|export )pwd|[_.-]pass|secret(?:_key_base)?|(?:api|access|secret|private|account|signing)[_-]?key)`;
const TOKEN = raw`(?:token|credentials?)`;
const NAME = `(?:${PASSWORD}|${TOKEN})`;
/** From the end of a name to its value: a closing quote, perhaps a type, and the sign. */
const IS = raw`\\?["']?\]?(?: ?: ?\w{1,12}(?= ?=))? {0,40}(?:=>|:=|[:=]) {0,40}`;
const QUOTED = raw`\\?(["'\x60])((?:(?!\\?\1)[^\n]){1,512})\\?\1`;
const BASE64 = "[A-Za-z0-9+/]";

const pattern = (
  source: string,
  accept: Pattern["accept"] = isLiteral,
  { flags = "i", recurs = false } = {},
): Pattern => ({
  find: new RegExp(source, `dgm${flags}`),
  accept,
  recurs,
});

const exact = { flags: "", recurs: true };

/** What the maintained rule set misses. Every repetition is bounded or cannot backtrack. */
const patterns: ReadonlyArray<Pattern> = [
  // By their shape.
  pattern(raw`\beyJ[\w-]{8,4096}\.eyJ[\w-]{8,16384}\.[\w-]*`, isLiteral, exact),
  pattern(raw`\b(?:AIza[\w-]{35}|(?:AKIA|ASIA)[A-Z\d]{16}\b|gh[pousr]_[A-Za-z\d]{20,})`, isLiteral, exact),
  pattern(raw`(?<![\w-])sk-[\w-]{20,}`, isMixed, exact),

  // In a header, a URL or a command line.
  pattern(raw`\bBearer +([\w.~+/-]{8,}=*)`, (value) => /\d/.test(value) || value.length >= 24),
  pattern(raw`\bAuthorization["']?: *["']?(?:Basic|Token) +([\w+/=-]{8,})`),
  pattern(raw`://[^\s:/@"']{0,128}:([^\s/"']{3,256})@`),
  pattern(raw`--(?:[a-z]{1,20}-){0,3}${NAME}=["']?([^\s"']+)`, isLiteral, { recurs: true }),
  pattern(raw`--(?:[a-z]{1,20}-){0,3}${NAME} ([^\s"']{6,})`, (value) => isLiteral(value) && isMixed(value)),
  pattern(raw`\bcurl\b[^\n]{0,200}? (?:-u|--user) ["']?[^\s:]{1,64}:([^\s"']+)`),
  pattern(raw`\bmysql\w{0,5} [^\n]{0,200}?(?<= )-p["']?([^\s"']+)`, isLiteral, { flags: "" }),

  // After a telling name, in code or a config file.
  pattern(
    raw`(?:PASSWORD|PASSWD|_PASS|_PWD|SECRET|TOKEN|(?:API|ACCESS|SECRET|PRIVATE)_?KEY)=([^\s"'=,;)][^\s"']{0,512})(?<![,)])(?=\s|$|["'])`,
    isLiteral,
    { flags: "" },
  ),
  pattern(raw`${PASSWORD}${IS}${QUOTED}`, isQuotedSecret),
  pattern(raw`(?:\(["']\w{0,60}(?:PASSWORD|_SECRET|_KEY)["'], ?|PASSWORD |IDENTIFIED BY )${QUOTED}`, isQuotedSecret, {
    flags: "",
  }),
  pattern(
    raw`${TOKEN}${IS}${QUOTED}`,
    (value) => isTokenLike(value) || (isMixed(value) && value.length >= 12 && isLiteral(value)),
  ),
  pattern(raw`${PASSWORD}${IS}([^\s"'\x60=;][^\s;"'\x60]{0,512})(?=[;"'\x60]|[ \t]*(?:$|#|\w{1,40}=))`, isBareSecret),
  pattern(raw`${NAME}${IS}([\w+/@!#^~.-]{7,}=*)(?![\w([<])`, isTokenLike),
  pattern(raw`\bENV \w{0,60}${NAME} +(\S+)`),
  pattern(raw`<(?:\w{1,30}[:.-]?)?${NAME}>([^<\n]{1,512})</`),
  pattern(raw`\bname: ["']?\w{0,60}${NAME}["']?\s{1,40}[+-]? {0,40}value: ["']?([^\s"']+)`),

  // A passage may hold any part of a private key, with a quote, an escaped line end or a log's prefix around each line.
  pattern(raw`(?:^\+|\\n|(?<!${BASE64}))(${BASE64}{64}|${BASE64}{70})(?!${BASE64}|=)`, isRandom, { flags: "" }),
  pattern(raw`(?:\\n|…)(${BASE64}{16,76}={0,2})(?=\\[rn]|…)`, isRandom, { flags: "" }),
];

/** A key's short last line, and all of one that is not broken into lines. */
const keyEnds = (text: string): ReadonlyArray<Span> =>
  [...text.matchAll(/(BEGIN|END) [A-Z ]{0,12}PRIVATE KEY(?: BLOCK)?-----/g)].flatMap(
    ({ 0: marker, 1: side, index }) => {
      const start = side === "BEGIN" ? index + marker.length : Math.max(0, index - 200);
      const beside = text.slice(start, side === "BEGIN" ? start + 200 : index);
      return [...beside.matchAll(/(?<!\\)[A-Za-z\d+/]{2,}={0,2}/g)]
        .filter(({ 0: run }) => run.endsWith("==") || (run.length >= 12 && isRandom(run)))
        .map((run) => {
          const from = start + run.index;
          return {
            from,
            to: from + (/^[A-Za-z\d+/=]*/.exec(text.slice(from, from + 10_000))?.[0].length ?? 0),
            recurs: false,
          };
        });
    },
  );

export const patternSpans = (text: string): ReadonlyArray<Span> => [
  ...keyEnds(text),
  ...patterns.flatMap(({ find, accept, recurs }) =>
    // `matchAll` copies its pattern, which costs more than a search of a short text.
    (text.search(find) === -1 ? [] : [...text.matchAll(find)]).flatMap((match) => {
      const [from = 0, to = 0] = match.indices?.at(-1) ?? [];
      const value = text.slice(from, to);
      return accept(value) ? [{ from, to, recurs: recurs || (isMixed(value) && value.length >= 8) }] : [];
    }),
  ),
];
