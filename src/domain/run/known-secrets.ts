const SECRET_NAME = /(?:token|password|passwd|passphrase|secret|credentials?|(?:api|access|private)[_-]?key)$/i;
/** Masking a shorter value, or a plain word that a variable happens to hold, would mangle ordinary output. */
const MIN_ARGUMENT_CHARS = 4;
const MIN_VARIABLE_CHARS = 8;
const NOT_SECRET = /^(?:true|false|none|null|-.*|[.~]?\/.*)$/i;

/** The values that a command was given as secrets, in its arguments or its environment. */
export const knownSecrets = (args: ReadonlyArray<string>, env: Readonly<Record<string, string | undefined>>) => {
  const words = args.flatMap((argument) => argument.split(/\s+/));
  const given = words.flatMap((word, at) => {
    const [name = "", ...value] = word.split("=");
    if (!SECRET_NAME.test(name)) return [];
    return value.length > 0 ? [value.join("=")] : name.startsWith("-") ? words.slice(at + 1, at + 2) : [];
  });
  const inherited = Object.entries(env)
    .flatMap(([name, value = ""]) => (SECRET_NAME.test(name) ? value.split(/\r?\n/) : []))
    .filter((value) => value.length >= MIN_VARIABLE_CHARS && !/^[a-z]{1,10}$/.test(value));
  const values = [...given.map((value) => value.replace(/^["']|["';]{1,4}$/g, "")), ...inherited];
  return [...new Set(values)]
    .filter((value) => value.length >= MIN_ARGUMENT_CHARS && !NOT_SECRET.test(value))
    .sort((a, b) => b.length - a.length);
};

/** Output is bytes of no known encoding, which Latin-1 carries unchanged. */
export const redact = (bytes: Buffer, secrets: ReadonlyArray<string>) => {
  const present = secrets.filter((secret) => bytes.includes(secret));
  if (present.length === 0) return bytes;
  const masked = present.reduce(
    (text, secret) => text.replaceAll(Buffer.from(secret).toString("latin1"), "[secret]"),
    bytes.toString("latin1"),
  );
  return Buffer.from(masked, "latin1");
};
