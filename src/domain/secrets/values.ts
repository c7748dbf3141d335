// Whether what stands after a telling name is a secret, or the code or label that usually stands there.

/** `$VAR`, `{name}`, `<fill in>`, `***` and the like stand for a secret without being one. */
const PLACEHOLDER =
  /^(?:\$(?:[{(]|[A-Z_a-z]+$|[A-Z_][A-Z\d_]+\b)|[%{<*[(/.:]|#\{|!!|--|!\w+$)|^(?:true|false|null|none|nil|undefined|\d{1,4})$/i;
const ABOUT_SECRETS = /password|passwd|secret|token|credential|api_?key|^pwd$|^pass$/i;
const TYPE = /^(?:string|str|bytes|boolean|bool|number|int|object|text|any|unknown|required|optional|varchar)$/i;
const NAME_CHAIN = /^[A-Za-z_]\w*(?:(?:\.|::|->|\?\.)[A-Za-z_]\w*)*[!?]?$/;

export const isMixed = (value: string) => /\d/.test(value) && /[a-z]/i.test(value);

export const isLiteral = (value: string) => value.length >= 4 && !PLACEHOLDER.test(value);

/** A quoted value is a secret unless it is a form's label or message, or the name of a variable. */
export const isQuotedSecret = (value: string) => {
  const isLabel = ABOUT_SECRETS.test(value) && /^(?:[A-Z_]+|[Pp]assword|[^\d]* [^\d]*)$/.test(value);
  return isLiteral(value) && !TYPE.test(value) && !isLabel;
};

const isCode = (value: string) => {
  if (/^[\w.]+[([<]/.test(value) && /[)\]>([,]$/.test(value)) return true;
  if (/^[A-Za-z_][\w.]*[,)\]}:]+$/.test(value)) return true;
  if (!NAME_CHAIN.test(value) || /\d\d/.test(value.replace(/(?:sha|base|u?int|float|utf)\d+/gi, ""))) return false;
  const isOneWord = /^[A-Z]?[a-z\d]+!?$/.test(value);
  return (
    TYPE.test(value) ||
    !isOneWord ||
    value.length < 6 ||
    (ABOUT_SECRETS.test(value) && value.length <= 11 && !/\d/.test(value))
  );
};

export const isBareSecret = (value: string) => isLiteral(value) && !isCode(value);

/** Lexers have tokens too. The secret kind looks made up. */
export const isTokenLike = (value: string) =>
  isBareSecret(value) && !value.includes(" ") && (isMixed(value) ? value.length >= 8 : value.length >= 20);

/** Base64 of random bytes, as opposed to a hexadecimal hash or a long name. */
export const isRandom = (value: string) =>
  /[A-Z]/.test(value) &&
  /[g-z]/.test(value) &&
  (value.match(/[a-z][A-Z\d]|\d[A-Za-z]/g)?.length ?? 0) >= value.length / 8;
