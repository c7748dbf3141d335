// Secrets that are known by a line far above them: a diff's header, a table's header, or the key of a YAML block.
import { delimitedColumns, type Follower, type Header, htmlColumns, insertedColumns, type Report } from "./columns.ts";
import { isSecretFile } from "./files.ts";
import { isPlaceholder } from "./literals.ts";
import { certaintyOf } from "./names.ts";

/** A diff's header, a table, a Secret's `data`, or a secret's name that ends a cell or has its value on the next lines. */
const OPENS =
  /diff --|--- |Index: |<table|data"?:|(?:pass(?!ed)|pwd|secret|token|key)[\w -]{0,12}["']?(?: *[,;|\t]|(?::[ |>+-]*)?\r?$)/im;

const DIFF_HEADER = /(?<![^\s|])(?:diff --(?:git|cc|combined) |Index: |--- (?=\S)|\+\+\+ (?=\S))(.{1,1000})/;
const GIT_HEADER = /^(?:@@|index |(?:new|deleted|old) (?:file )?mode |similarity |rename |copy |\\ No newline|\[\d|…)/;

/** Every line of a secret file inside a diff. In a log, each line of the diff has a prefix of the same width. */
const secretFileInDiff = (report: Report): Follower => {
  let margin: number | undefined;
  let isInHunk = false;
  return {
    inside: () => margin !== undefined,
    step(line) {
      const header = DIFF_HEADER.exec(line);
      if (header && (margin === undefined || header.index === margin)) {
        const paths = (header[1] ?? "").split(/\t.*| (?="?[a-z]\/)/).map((path) => path.replace(/^"|"?\r?$/g, ""));
        const isSameFile = margin !== undefined && !isInHunk && /^[-+]/.test(header[0]);
        margin = isSameFile || paths.some(isSecretFile) ? header.index : undefined;
        isInHunk = false;
      } else if (margin !== undefined) {
        const own = line.slice(margin);
        isInHunk ||= own.startsWith("@@");
        // git repeats the nearest line above a hunk after its `@@`.
        if (own.startsWith("@@")) report(line, [own.replace(/^@@.*?@@+/, "").trim()]);
        else if (/^[-+ ]/.test(own)) report(line, [own.slice(1).trim()]);
        else if (own.trim() !== "" && !GIT_HEADER.test(own)) margin = undefined;
      }
    },
  };
};

const ENTRY = /^([-+]?[ \t]*(?:- )?)["']?([\w.-]+)["']?:(?:[ \t]+(.*?))?,?\s*$/;
const indentOf = (line: string) => line.replace(/^[-+]/, " ").search(/\S/);
const unquoted = (value: string) => value.replace(/^(["'])(.*)\1$/, "$2");
const MAX_HELD_LINES = 10_000;

/** The lines of a YAML block under a secret's name, and the `data` of a Kubernetes Secret, whose `kind` may come last. */
const yamlBlocks = (report: Report): Follower => {
  let block: { readonly indent: number; readonly isData: boolean; readonly isText: boolean } | undefined;
  let held: Array<Parameters<Report>> = [];
  let isSecretKind = false;
  const hold = (line: string, value: string) => {
    if (isPlaceholder(value)) return;
    if (!block?.isData || isSecretKind) report(line, [value]);
    else if (held.length < MAX_HELD_LINES) held.push([line, [value]]);
  };
  return {
    inside: () => block !== undefined || held.length > 0 || isSecretKind,
    step(line) {
      const [, margin = "", name, value = ""] = line.length < 100_000 ? (ENTRY.exec(line) ?? []) : [];
      const indent = indentOf(line);
      if (indent === -1) return;
      if (block && indent > block.indent) {
        if (name === undefined || block.isText) hold(line, unquoted(line.slice(indent).trim()));
        else if (block.isData) hold(line, unquoted(value));
        else block = undefined;
        if (block) return;
      }
      block = undefined;
      if (name === "kind") {
        isSecretKind = unquoted(value) === "Secret";
        if (isSecretKind) for (const each of held) report(...each);
        held = [];
      } else if (name === "apiVersion" || /^[-+ ]?---\s*$/.test(line)) {
        held = [];
        isSecretKind &&= name === "apiVersion";
      } else if (name !== undefined && /^(?:[|>][-+\d]*|\{)?$/.test(value)) {
        const isData = name === "data" || name === "stringData";
        if (isData || (value !== "{" && certaintyOf(name) === "sure"))
          block = { indent: margin.length, isData, isText: /^[|>]/.test(value) };
      }
    },
  };
};

/** Follows a text's lines, and reports those that its structure makes secret. Source code can only hold a diff or SQL. */
export const followStructure = (report: Report, isCode = false): Follower => {
  const followers = [
    secretFileInDiff,
    insertedColumns,
    ...(isCode ? [] : [delimitedColumns, htmlColumns, yamlBlocks]),
  ].map((follow) => follow(report));
  return {
    inside: () => followers.some((follower) => follower.inside()),
    step(line) {
      for (const follower of followers) follower.step(line);
    },
  };
};

/** What the rest of a file says about the passages that were taken from it. */
export interface Surroundings {
  /** The header of a file that is one table. It holds for a diff's removed rows too, which the file no longer has. */
  readonly header?: Header | undefined;
  /** The secret parts of lines, by `keyOf` the line. */
  readonly secrets?: ReadonlyMap<string, ReadonlyArray<string>> | undefined;
}

/** A reader may have trimmed a line, or dropped its sign. */
export const keyOf = (line: string) => line.replace(/^[-+\s]+/, "").trimEnd();

/** Whether a quote from a log could be from a diff or a manifest that was printed into it. */
export const mayBePrintedFile = (quote: string) =>
  /(?:^|[ \t])(?:[-+][\w"]|[A-Z][A-Z\d_]*=)|[\w.-]: [\w+/=-]{12,}$/m.test(quote);

const MIN_FRAGMENT_CHARS = 6;
const MAX_LOOSE_CHECKS = 10_000;

/** Finds, in the whole text of a file, the secrets of the lines that are quoted from it. */
export const surroundingsOf = (quoted: ReadonlyArray<string>) => {
  const keys = new Set(quoted.flatMap((text) => text.split("\n").map(keyOf)));
  const cut = [...keys].filter((key) => key.includes("…"));
  const secrets = new Map<string, ReadonlyArray<string>>();
  let looseChecks = 0;
  const follower = followStructure((line, found) => {
    // The second key is the line without a log's prefix.
    for (const key of [keyOf(line), ...found.map(keyOf)]) if (keys.has(key)) secrets.set(key, found);
    for (const key of looseChecks++ < MAX_LOOSE_CHECKS ? cut : []) {
      const parts = key.split("…").filter((part) => part.length >= MIN_FRAGMENT_CHARS && line.includes(part));
      if (parts.length > 0) secrets.set(key, parts);
    }
  });
  let open = "";
  return {
    push(chunk: string) {
      const text = open + chunk;
      const end = text.lastIndexOf("\n") + 1;
      for (let at = 0; at < end;) {
        const ahead = follower.inside() ? 0 : text.slice(at, end).search(OPENS);
        if (ahead === -1) break;
        // From the line above, which tells a table's header from one of its rows.
        const above = text.lastIndexOf("\n", text.lastIndexOf("\n", at + ahead) - 1) + 1;
        const stop = text.indexOf("\n", at + ahead);
        for (const line of text.slice(Math.max(at, above), stop).split("\n")) follower.step(line);
        at = stop + 1;
      }
      open = text.slice(end, end + 100_000);
    },
    finish: (): Surroundings => (follower.step(open), { secrets }),
  };
};
