// Large changes that keep behaviour, each made to one file at a time.
import { format } from "oxfmt";

export type Files = Record<string, string>;
type Change = (path: string, text: string) => Files | Promise<Files>;

const inPlace =
  (edit: (text: string, path: string) => string | Promise<string>): Change =>
  async (path, text) => ({ [path]: path.endsWith(".ts") ? await edit(text, path) : text });

const COMMON_NAMES = { text: "content", path: "filePath", query: "request", value: "datum", config: "settings" };

const NOT_CODE =
  /(\/\*[^]*?\*\/|\/\/.*|"(?:[^"\\\n]|\\.)*"|`[^`]*?(?:`|\$\{)|(?<=\$\{[^{}]*)\}[^`]*?(?:`|\$\{)|(?<=[(=,:] ?)\/(?:[^/\\\n]|\\.)+\/)/;

/** Renames outside strings, patterns and comments. */
const renamed = (text: string, names: Record<string, string>) =>
  text
    .split(NOT_CODE)
    .map((part, at) =>
      at % 2 === 1 ? part : part.replace(/\w+/g, (word) => (Object.hasOwn(names, word) ? names[word]! : word)),
    )
    .join("");

const rename = (text: string) => renamed(text, COMMON_NAMES);

/** The new names differ from file to file, so that no edit repeats more often than its variable is used. */
const renameLocals = (text: string, path: string) => {
  const locals = [...text.matchAll(/^ +const ([a-z]\w{3,}) =/gm)].slice(0, 4);
  return renamed(text, Object.fromEntries(locals.map(([, name]) => [name, `${name}Of${path.length}`])));
};

const reformat = async (text: string, path: string) =>
  (await format(path, text, { printWidth: 80, singleQuote: true, semi: false, tabWidth: 4 })).code;

const document = (text: string) =>
  text
    .replace(/^( *\/\*\* )(\w)/gm, (_, start, letter) => `${start}Note: ${letter.toLowerCase()}`)
    .replace(/^export (?:const|function) (\w+)/gm, "// See the manual for what $1 is used for.\n$&");

const trace = (text: string) =>
  text.replace(
    /^( *)(?:export )?(?:const|function|async function) (\w+).*\) (?:=> )?\{$/gm,
    '$&\n$1  tracer.enter("$2");',
  );

/** Edits of operators and numbers that look just like bugs. */
const modernise = (text: string) =>
  text
    .replace(/\.length === 0\b/g, ".length < 1")
    .replace(/\.length > 0\b/g, ".length !== 0")
    .replace(/\b([\w.]+) === undefined\b/g, 'typeof $1 === "undefined"')
    .replace(/ReadonlyArray<(\w+)>/g, "readonly $1[]")
    .replace(/^( +)(if \(.*\)) (return\b.*;)$/gm, "$1$2 {\n$1  $3\n$1}")
    .replace(/\b(\w+)\+\+;/g, "$1 += 1;");

const splitFile: Change = (path, text) => {
  const cut = path.endsWith(".ts") ? text.indexOf("\n\nexport ", text.length * 0.4) : -1;
  return cut === -1
    ? { [path]: text }
    : { [path]: text.slice(0, cut + 1), [path.replace(/\.ts$/, "-parts.ts")]: text.slice(cut + 2) };
};

const addFeature: Change = (path, text) => ({
  [path]: text,
  ...(path.length % 3 === 0 && { [`next/${path.replace(/(\.\w+)$/, "-v2$1")}`]: rename(renameLocals(text, path)) }),
});

export const changes: Record<string, Change> = {
  "rename everywhere": inPlace(rename),
  "rename locals": inPlace(renameLocals),
  reformat: inPlace(reformat),
  comments: inPlace(document),
  tracing: inPlace(trace),
  "new idioms": inPlace(modernise),
  "split files": splitFile,
  "new files": addFeature,
  "five at once": inPlace((text, path) => reformat(modernise(trace(document(rename(text)))), path)),
};
