/**
 * How strongly a name says that its value is a secret. A `password` is sure to be one. A `token` is likely to be one in
 * a file of settings, but lexers have tokens too. A `key` is one only if its value looks made up.
 */
export type Certainty = "sure" | "likely" | "possible";

export const MASK = "[secret]";

/** Every secret's name holds one of these. It is valid in JavaScript and in RE2, and is meant to ignore case. */
export const NAME_HINT =
  "pass|pw|secret|token|key|cred|auth|salt|pepper|psk|sig|cookie|session|dockerc|webhook|crypt|cipher|hmac|seed|otp|login";

const KEY_KINDS =
  "api|access|secret|private|priv|signing|encryption|encrypt|decryption|master|account|auth|licen[sc]e|hmac|jwt|aes|shared|subscription|client|tls|ssh";
const TOKEN_KINDS = "api|access|auth|refresh|session|bearer|bot|oauth|private|secret|personal";
const ACCOUNT_KINDS = "db|database|sql|mysql|pg|redis|smtp|mail|ftp|ldap|user|admin|root|default|auth|store|key|bind";

// These are matched against a name's words, in lower case and joined by single spaces.
const SURE = new RegExp(
  `(?:pass ?(?:word|wd|phrase)|secret|(?:^| )(?:(?:${KEY_KINDS}) ?key|(?:${TOKEN_KINDS}) ?token|(?:${ACCOUNT_KINDS}) ?(?:pass|pwd?)|secret key base|requirepass|masterauth|sshpass|rootpw|authtok|key material|psk|dockerconfigjson|dockercfg))$`,
);
const LIKELY = /(?:token|(?:^| )(?:pass|pwd?|passcode|credentials?|creds|salt|pepper))$/;
const POSSIBLE =
  /passw|secret|token|credential|(?:^| )(?:[a-z]*keys?|auth|authorization|sig|signature|cookie|session(?: ?id)?|webhook|encrypt(?:ion)?|cipher|hmac|seed|t?otp|login)(?: |$)/;
/** Words after a secret's name that leave it the name of a secret. */
const QUALIFIERS = /(?: (?:\d+|v|value|data|hash|b|base|hex|plain|text|old|new|prod|production|staging|dev|test))+$/;
/** A switch, a limit, a public value, or the name of a secret that is kept elsewhere. */
const ABOUT_A_SECRET =
  /^(?:is|has|use|show|hide|max|min|num|no|ask|allow|enable|forgot|existing) |(?:^| )(?:public|pub|publishable)(?: |$)|publickey| (?:id|name|file|path|dir|ref|arn|type|fingerprint)$/;

const wordsOf = (name: string) => (name.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+/g) ?? []).join(" ").toLowerCase();

export const certaintyOf = (name: string): Certainty | undefined => {
  const words = wordsOf(name).replace(QUALIFIERS, "");
  if (ABOUT_A_SECRET.test(words) && !words.endsWith("session id")) return undefined;
  if (SURE.test(words) || /[A-Z]_PASS$/.test(name)) return "sure";
  if (LIKELY.test(words)) return "likely";
  return POSSIBLE.test(words) ? "possible" : undefined;
};

/** Whether a table's column holds secrets. Its cells are then masked whatever they look like. */
export const isSecretColumn = (name: string) => /^pwd$/i.test(name.trim()) || certaintyOf(name) === "sure";
