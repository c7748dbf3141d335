// Whether what stands after a secret's name is a secret, or the code, label or placeholder that often stands there.
import type { Kind } from "./files.ts";
import type { Certainty } from "./names.ts";

const PIECES = /[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+/g;
const UNPRONOUNCEABLE = /[^aeiouy\d]{6}|q[^ul]|[jvxz][jqxzwkvg]|[bcfghkpw][jqxz]/i;

/** Whether a value is made of words, as `oauth2Client` and `user-list` are. */
export const readsAsWords = (value: string) => {
  const pieces = value.match(PIECES) ?? [];
  const inWords = pieces.filter((piece) => piece.length > 2 && /[aeiouy]/i.test(piece) && !UNPRONOUNCEABLE.test(piece));
  const parts = value.split(/[^A-Za-z\d]+/).length;
  const letters = pieces.join("").length;
  // Short parts between separators, as in `db.pw` or `x_1`, are how people abbreviate.
  const isTerse = pieces.length <= parts + 1 && letters <= parts * 5;
  const share = inWords.join("").length / letters;
  return isTerse || (share >= 0.6 && letters >= pieces.length * (share >= 0.8 ? 2.7 : 3.3));
};

/** Whether a value looks like the output of a random generator. */
export const looksRandom = (value: string, minLength: number) =>
  value.length >= minLength && /^[\w+/=.~:!@#$%^&*-]+$/.test(value) && /[a-z]/i.test(value) && !readsAsWords(value);

/** Base64 of random bytes, as opposed to a hexadecimal hash or a long name. */
export const isRandomBase64 = (value: string) =>
  /[A-Z]/.test(value) &&
  /[g-z]/.test(value) &&
  (value.match(/[a-z][A-Z\d]|\d[A-Za-z]/g)?.length ?? 0) >= value.length / 8;

const TEMPLATE =
  /^(?:\$?\{\{.*|[$#%]?\{[\w .:?[\]'"()$|!-]*\}.{0,2}|\$[{(][\w(].*|<[%?].*|<[^<>]+>|%\(\w+\)s|%\w*%?|@\w+@|__\w+__|\[(?:changed )?secret\].*|\[[a-z ]+\])$/i;
const REFERENCE = /^(?:\$(?:env:)?|[*&@:]|!!?|[.~]{0,2}\/|[A-Z]:\\)([A-Za-z_.][\w./\\ -]*)$/;
const NO_VALUE =
  /^(?:true|false|yes|no|on|off|null|none|nil|undefined|[\W_]*|x+|[|>][-+\d]*|[\^~>=]*\d+\.\d+(?:\.[\dx]+)?(?:-[\w.]+)?|\$\d|[\w.-]+\.(?:key|pem|p12|pfx|jks|json|txt))$/i;

/** `$VAR`, `{name}`, `<fill in>`, `***`, a path and the like stand for a secret without being one. */
export const isPlaceholder = (value: string) => {
  const referred = REFERENCE.exec(value)?.[1];
  return (
    value.length < 3 ||
    NO_VALUE.test(value) ||
    TEMPLATE.test(value) ||
    (referred !== undefined && readsAsWords(referred))
  );
};

const TYPE =
  /^(?:string|str|bytes|boolean|bool|number|int|integer|object|text|any|unknown|required|optional|varchar|inherit|read|write)$/i;
const ABOUT_SECRETS = /passw|passphrase|secret|token|credential|key|pwd/i;
/** The words of which tests and examples make their passwords. */
const STAND_IN =
  /^(?:pass(?:word|wd|phrase)?|pwd?|secret|token|api|access|key|test(?:ing)?|dummy|fake|mock|example|sample|foo|bar|baz|abc(?:def?)?|xyz|my|your|some|the|new|old|wrong|bad|invalid|other|user|client|super|top|here|value|12?3?4?5?6?7?8?9?|2|[\W_]){1,8}$/i;
const EXPRESSION = /^[!&*@$]?[A-Za-z_][\w$]*(?:(?:\.|::|->|\?\.)[A-Za-z_][\w$]*)*(?:[([<{].*|[!?]?[,;:)\]}]*)$/;

/** Whether an unquoted value could be a name or a call in a program. */
export const readsAsCode = (value: string) => {
  if (/^[([{]/.test(value)) return readsAsWords(value);
  const name = value.split(/[([<{]/, 1)[0] ?? "";
  return (
    EXPRESSION.test(value) &&
    readsAsWords(name) &&
    !/[a-z]\d{2,}[!?]?$/.test(name.replace(/(?:sha|base|int|float|utf|md)\d+/gi, ""))
  );
};

/** A form's label, a message, or the name of a field or a variable. */
const isLabel = (value: string) =>
  (ABOUT_SECRETS.test(value) && /^(?:[A-Z_]+|[A-Za-z_.-]+:? ?|[^\d]* [^\d]*)$/.test(value) && readsAsWords(value)) ||
  /^\p{Lu}\S* .*[.:?!]$|[$#]\{|\{\w*\}|%s\b/u.test(value);

/** Tests log in with passwords such as `qwerty`, which open nothing. One that could be real is masked there too. */
export const couldBeReal = (value: string) =>
  looksRandom(value, 10) || (value.length >= 10 && /[A-Z]/.test(value) && /[a-z]/.test(value) && /\d/.test(value));

/** Whether a literal value under a secret's name is to be masked in this kind of text. */
export const isSecretValue = (value: string, certainty: Certainty, kind: Kind) => {
  if (isPlaceholder(value) || TYPE.test(value)) return false;
  if (certainty === "possible") return looksRandom(value, 16);
  if (kind === "settings") return certainty === "sure" || !/^(?:[a-z]{1,10}|[\d_]{1,9})$|\s/.test(value);
  if (certainty === "likely") return looksRandom(value, kind === "code" ? 12 : 8);
  return !isLabel(value) && !(kind === "code" && STAND_IN.test(value));
};
