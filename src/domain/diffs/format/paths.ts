const ESCAPES: Record<string, string> = { a: "\x07", b: "\b", f: "\f", n: "\n", r: "\r", t: "\t", v: "\v" };

const octalBytes = (run: string) =>
  Buffer.from(
    run
      .split("\\")
      .slice(1)
      .map((digits) => Number.parseInt(digits, 8)),
  ).toString();

/** Git writes an unusual name as a C string, its bytes in octal. */
export const unquote = (name: string) =>
  name.length > 1 && name.startsWith('"') && name.endsWith('"')
    ? name
        .slice(1, -1)
        .replace(/((?:\\[0-7]{3})+)|\\(.)/g, (_, run: string | undefined, escaped: string) =>
          run === undefined ? (ESCAPES[escaped] ?? escaped) : octalBytes(run),
        )
    : name;

export const quote = (name: string) =>
  `"${name.replace(/["\\\p{Cc}]/gu, (character) => [...Buffer.from(character)].map((byte) => `\\${byte.toString(8).padStart(3, "0")}`).join(""))}"`;

/** `a/` and `b/`, or the letters of `diff.mnemonicPrefix`. */
const PREFIX = /^[abciow12]\//;

/** The two sides' names without git's prefixes. Equal names had none: they are from `--no-prefix`. */
const withoutPrefixes = (from: string | undefined, to: string | undefined) =>
  from === to ? { from, to } : { from: from?.replace(PREFIX, ""), to: to?.replace(PREFIX, "") };

/** What follows a tab is a time or a revision. GNU diff dates a missing file at the epoch. */
const sideOf = (header: string) => {
  const [name = "", date = ""] = header.slice("--- ".length).split("\t");
  const missing = name === "/dev/null" || /^(?:1970-01-01|1969-12-31) \d\d:\d\d:00|^\(nonexistent\)/.test(date);
  return missing ? undefined : unquote(name.trimEnd());
};

/** The names in a `---` and a `+++` line; absent for the side on which there is no file. */
export const namesOfSides = (minus: string, plus: string) => withoutPrefixes(sideOf(minus), sideOf(plus));

/** The new name in `diff --git A B`. Names may hold spaces, but they differ only where later headers repeat them. */
export const nameOfGitHeader = (names: string) => {
  const middle = names.length >> 1;
  const split = names[middle] === " " ? middle : Math.max(names.lastIndexOf(" b/"), names.lastIndexOf(' "b/'));
  return withoutPrefixes(unquote(names.slice(0, split)), unquote(names.slice(split + 1))).to;
};
