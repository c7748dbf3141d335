export type Span = readonly [from: number, to: number];

interface Pattern {
  /** Its last group, or else the whole match, is the secret. */
  readonly find: RegExp;
  readonly accept?: (value: string) => boolean;
}

const PASSWORD = String.raw`(?:password|passwd|passphrase|secret|(?:api|access|secret|private|account|signing)[_-]?key)`;
const ANY_NAME = String.raw`(?:${PASSWORD}|token|credentials?)`;
/** `$VAR`, `{name}`, `<fill in>`, `***` and the like stand for a secret without being one. */
const LITERAL = String.raw`(?![$%{<*\[(])`;

const mixed = (value: string) => /\d/.test(value) && /[a-z]/i.test(value);
const notCode = (value: string) =>
  !/^(?:true|false|null|none|nil|undefined|\d{1,4})$|^[\w.]+[([]|^(?:process|os|self|this)\./i.test(value);

/** What the maintained rule set misses. Every repetition is bounded or cannot backtrack. */
const patterns: ReadonlyArray<Pattern> = [
  { find: /\beyJ[\w-]{8,4096}\.eyJ[\w-]{8,16384}\.[\w-]*/dg },
  { find: /\b(?:AIza[\w-]{35}|(?:AKIA|ASIA)[A-Z\d]{16}\b|gh[pousr]_[A-Za-z\d]{20,})/dg },
  { find: /(?<![\w-])sk-[\w-]{20,}/dg, accept: mixed },
  { find: /\bBearer +([\w.~+/-]{8,}=*)/dgi, accept: (value) => /\d/.test(value) || value.length >= 24 },
  { find: /\bAuthorization["']?: *["']?(?:Basic|Token) +([\w+/=-]{8,})/dgi },
  { find: new RegExp(String.raw`://[^\s:/@]{0,128}:${LITERAL}([^\s/@]{3,256})@`, "dg") },
  { find: new RegExp(String.raw`--(?:[a-z]{1,20}-){0,3}${ANY_NAME}=["']?${LITERAL}([^\s"']{4,})`, "dgi") },
  { find: new RegExp(String.raw`--(?:[a-z]{1,20}-){0,3}${ANY_NAME} ${LITERAL}([^\s"']{6,})`, "dgi"), accept: mixed },
  {
    find: new RegExp(String.raw`(?:${ANY_NAME.toUpperCase()}|_PASS|_PWD)=["']?${LITERAL}([^\s"'=][^\s"']{3,})`, "dg"),
    accept: notCode,
  },
  {
    find: new RegExp(
      String.raw`${PASSWORD}\\?["']? {0,8}(?:[:=]|:=|=>) {0,8}\\?["']${LITERAL}([^\s"'\\]{4,1024})\\?["']`,
      "dgi",
    ),
    accept: (value) => !/^(?:password|passwd|secret|string)$/i.test(value),
  },
  {
    find: new RegExp(
      String.raw`${ANY_NAME}["']? {0,8}[:=] {0,8}["']?${LITERAL}([\w+/@!#^~.-]{7,}=*)(?![\w([<])`,
      "dgi",
    ),
    accept: (value) =>
      mixed(value) &&
      notCode(value) &&
      !/^(?:Uint|Int|Float)\d+Array$|^[a-z_]\w*(?:\.[a-z_]\w*){1,3}$/i.test(
        value.slice(0, 40) + (value.length > 40 ? "-" : ""),
      ),
  },
  // A passage may hold only a key's start, middle or end.
  {
    find: /PRIVATE KEY(?: BLOCK)?-----((?:[\s\\+-]{1,40}(?:n|r\\n)?(?:[A-Za-z\d+/=]{16,}|(?:Proc-Type|DEK-Info): \S+)){1,400}(?:\s{1,40}[A-Za-z\d+/=]{1,15}(?=\s{1,40}-----END))?)/dg,
  },
  {
    find: /^[ \t+-]{0,40}((?:[A-Za-z\d+/]{64}|[A-Za-z\d+/]{70})$)/dgm,
    accept: (value) => /[A-Z]/.test(value) && /[g-z]/.test(value) && /\d/.test(value),
  },
  { find: /^[ \t+-]{0,40}([A-Za-z\d+/=]{1,76})\s{1,40}\+?-{5,6}END [A-Z ]{0,12}PRIVATE KEY/dgm },
];

export const patternSpans = (text: string): ReadonlyArray<Span> =>
  patterns.flatMap(({ find, accept }) =>
    [...text.matchAll(find)].flatMap((match) => {
      const span = match.indices?.at(-1);
      return span && (accept?.(text.slice(...span)) ?? true) ? [span] : [];
    }),
  );
