// The commits that git prints for a definition or a name, and what each did to it.
import { Array as Arrays } from "effect";
import { languageOf, lexedSpans } from "../diffs/languages.ts";
import { essentialText, sensesOf } from "../diffs/meaning.ts";
import { extensionOf } from "../text/formats.ts";
import { partsOf } from "../text/words.ts";
import { documentOf } from "./document.ts";
import { byRole, roleOf } from "./file-roles.ts";
import { holds } from "./outline.ts";
import { withoutProse } from "./statements.ts";
import { FIELDS } from "./commit-format.ts";
import { reasonIn } from "./commit-message.ts";
import { definitionsOf, offsetsOf } from "./symbols.ts";

const MAX_OTHER_FILES = 5;

export interface Commit {
  readonly hash: string;
  readonly date: string;
  readonly parents: ReadonlyArray<string>;
  readonly subject: string;
  readonly body: string;
  /** The file after the commit and before it, from the top of the repository. */
  readonly path: string | undefined;
  readonly oldPath: string | undefined;
  /** The definition's lines, each after " ", "-" or "+". */
  readonly lines: ReadonlyArray<string>;
  /** What became of the definition as a whole, such as "added". */
  readonly event?: string | undefined;
  /** Its lines are scattered ones, which are shown as they are. */
  readonly isExcerpt?: boolean;
  /** The name did not exist before it. */
  readonly isOrigin?: boolean;
  /** It took the name away. */
  readonly isRemoval?: boolean;
  /** It took the name's definition out of its file, though uses may have stayed. */
  readonly endsDefinition?: boolean;
  /** The caller asks about other commits, so its subject is enough. */
  readonly isAside?: boolean;
  /** Where else it added or removed the name. */
  readonly uses?: ReadonlyArray<Use>;
  /** The same for a commit that matters less. Only a small reply shows these. */
  readonly spareUses?: ReadonlyArray<Use>;
}

/** The changed lines of one file that have a name, with those around them. `undefined` stands for a gap. */
export interface Use {
  readonly path: string;
  readonly lines: ReadonlyArray<string | undefined>;
  /** The words of the code that they took the place of, or gave way to. */
  readonly replaced: ReadonlyArray<string>;
}

export const isInSource = ({ path = "" }: Commit) => roleOf(path) === "source";

export const headersAndPatches = (log: string) =>
  Arrays.chunksOf(log.split("\0").slice(1), FIELDS)
    .filter(({ length }) => length === FIELDS)
    .map(([hash, date = "", parents = "", subject = "", body = "", patch = ""]) => {
      return { header: { hash, date, parents: parents.split(" ").filter(Boolean), subject, body }, patch };
    });

const changeIn = (patch: string) => {
  const [head = "", ...hunks] = patch.split(/^@@ .*\n/m);
  return {
    path: /^\+\+\+ b\/([^\t\n]*)/m.exec(head)?.[1],
    oldPath: /^--- a\/([^\t\n]*)/m.exec(head)?.[1],
    hunks: hunks.map((hunk) => hunk.split(/\r?\n/).filter((line) => /^[ +-]/.test(line))),
  };
};

export const readableFilesIn = (patch: string, isReadable: (path: string) => boolean) =>
  patch
    .split(/^diff --git .*\n/m)
    .map(changeIn)
    .flatMap(({ oldPath, path = oldPath, hunks }) =>
      path && isReadable(path) && isReadable(oldPath ?? path) ? [{ path, oldPath, hunks }] : [],
    );

export const commitsIn = (log: string): ReadonlyArray<Commit> =>
  headersAndPatches(log).map(({ header, patch }) => {
    const { hunks, ...paths } = changeIn(patch);
    return { ...header, ...paths, lines: hunks.flat() };
  });

/** A comment is kept if the name comes within so many lines after it. */
const LINES_ABOVE = 8;
export const COMMENT = /^.\s*(?:\/[/*]|[*#] |\*\/)/;

/** The commits of `git log -S`, each with the lines that have the name in its most telling readable file. */
export const commitsNaming = (
  log: string,
  name: string,
  isReadable: (path: string) => boolean,
): ReadonlyArray<Commit> =>
  headersAndPatches(log).flatMap(({ header, patch }) => {
    const isNear = (hunk: ReadonlyArray<string>) => (first: string, at: number) =>
      hunk.slice(at, at + 1 + (COMMENT.test(first) ? LINES_ABOVE : 0)).some((line) => offsetsOf(line, name).length > 0);
    const files = readableFilesIn(patch, isReadable)
      .map(({ hunks, ...paths }) => ({ ...paths, lines: hunks.flatMap((hunk) => hunk.filter(isNear(hunk))) }))
      .filter(({ lines }) => lines.length > 0);
    const [best, ...others] = files.sort(
      (a, b) => byRole(roleOf(a.path), roleOf(b.path)) || b.lines.length - a.lines.length,
    );
    const event =
      others.length > 0
        ? `also in ${others
            .slice(0, MAX_OTHER_FILES)
            .map(({ path }) => path)
            .join(", ")}`
        : undefined;
    return best ? [{ ...header, ...best, event, isExcerpt: true }] : [];
  });

export const sideOf = ({ lines }: Pick<Commit, "lines">, side: "-" | "+") =>
  lines.filter((line) => line[0] === " " || line[0] === side).map((line) => line.slice(1));

const outlineOfSide = (commit: Commit, side: "-" | "+") =>
  documentOf(commit.path, sideOf(commit, side).join("\n")).outline;

/** For each line, its number on one side. A line of the other side has the number of the one above it. */
const numbersOn = ({ lines }: Commit, side: "-" | "+") => {
  let number = 0;
  return lines.map((line) => (number += Number(line[0] === " " || line[0] === side)));
};

/** A commit without the lines outside a definition, which git takes in wherever a change touches the edge of its range. */
export const narrowed = (commit: Commit, name: string, formerly = name): Commit => {
  const [isOld, isNew] = (["-", "+"] as const).map((side) => {
    const [definition] = definitionsOf(outlineOfSide(commit, side), side === "-" ? formerly : name);
    const numbers = numbersOn(commit, side);
    return (at: number) => !definition || holds(definition, numbers[at] ?? 0);
  });
  return { ...commit, lines: commit.lines.filter((line, at) => (line[0] === "-" ? isOld : isNew)?.(at)) };
};

/** Whether the name is new in these lines: the commit added the definition, renamed it or moved it here. */
export const introduces = (commit: Commit, name: string) => {
  const defines = (side: "-" | "+") => definitionsOf(outlineOfSide(commit, side), name).length > 0;
  const has = (side: "-" | "+") => offsetsOf(sideOf(commit, side).join("\n"), name).length > 0;
  return (has("+") && !has("-")) || (defines("+") && !defines("-") && formerName(commit, name) !== undefined);
};

export const wordsIn = (lines: ReadonlyArray<string>) => lines.join("\n").match(/[\p{L}\p{N}_]+/gu) ?? [];

/** What a definition was called before the commit: one that is gone after it, and had most of the same words. */
export const formerName = (commit: Commit, name: string) => {
  const [before, after] = [sideOf(commit, "-"), outlineOfSide(commit, "+")];
  const now = new Set(wordsIn(sideOf(narrowed(commit, name), "+")));
  return outlineOfSide(commit, "-").find(({ name: former, line, end }) => {
    const old = wordsIn(before.slice(line - 1, end));
    return !after.some((each) => each.name === former) && old.filter((word) => now.has(word)).length * 2 >= old.length;
  })?.name;
};

/** The lines of a definition that was moved, against those that it had in its old place. */
export const movedLines = (before: ReadonlyArray<string>, after: ReadonlyArray<string>) => {
  const [old, now] = [before, after].map((lines) => new Set(lines.map((line) => line.trim())));
  return [
    ...before.filter((line) => !now?.has(line.trim())).map((line) => `-${line}`),
    ...after.map((line) => `${old?.has(line.trim()) ? " " : "+"}${line}`),
  ];
};

/** One side's lines without their comments. */
const codeOfSide = (commit: Commit, side: "-" | "+") => {
  const text = sideOf(commit, side).join("\n");
  return withoutProse({ path: commit.path, text })
    .replace(/[^ \n]+/g, (run, at: number) => text.slice(at, at + run.length))
    .split("\n");
};

/** Languages whose formatters also change quotation marks and add a comma after a list's last item. */
const RESTYLED = /^(?:pyi?|[cm]?[jt]sx?)$/;
/** But not after the only item in brackets that call nothing, which in Python makes a tuple. */
const LAST_COMMA = /,(?=[\]}])|,(?=\))(?<!(?<![\w)\]])\([^(),]{0,200},)/g;

/** What is left of one side once all that its language ignores is gone, as a review judges that. */
const essenceOf = (commit: Commit, side: "-" | "+") => {
  const language = languageOf(commit.path);
  const isRestyled = RESTYLED.test(extensionOf(commit.path ?? ""));
  const text = `${sideOf(commit, side).join("\n")}\n`;
  const spans = lexedSpans(text, language, false);
  const restyled = spans.reduce(
    (done, { from, to, kind }, at) => {
      const own = text.slice(from, to);
      // A comma inside a literal is given another sign of the same length, so that it stays.
      const literal = kind === "literal" ? own.replace(/^'([^'"]*)'$/, '"$1"').replaceAll(",", "\uE000") : own;
      return done + literal + text.slice(to, spans[at + 1]?.from);
    },
    text.slice(0, spans[0]?.from),
  );
  const essence = essentialText(sensesOf(isRestyled ? restyled : text, spans, language), language);
  return isRestyled ? essence.replace(LAST_COMMA, "") : essence;
};

/** Whether it changed nothing but comments, layout and the kind of quotation marks. */
export const isCosmetic = (commit: Commit) =>
  !commit.event && !commit.isExcerpt && essenceOf(commit, "-") === essenceOf(commit, "+");

/** The lines whose code changed, with nothing for each run of others between them. */
export const changedCode = (commit: Commit) => {
  const [before = [], after = []] = (["-", "+"] as const).map((side) => {
    const lines = codeOfSide(commit, side);
    return numbersOn(commit, side).map((number) => (lines[number - 1] ?? "").trimEnd());
  });
  const rows = commit.lines
    .map((line, at) => ({ line, code: (line[0] === "-" ? before[at] : after[at]) ?? "" }))
    .filter(({ code }) => code !== "");
  // A line that is removed and at once added again differs only in its comment.
  const isTwin = (above?: (typeof rows)[number], below?: (typeof rows)[number]) =>
    above?.line[0] === "-" && below?.line[0] === "+" && above.code === below.code;
  const found: Array<string | undefined> = [];
  rows.forEach((row, at) => {
    if (row.line[0] !== " " && !isTwin(row, rows[at + 1]) && !isTwin(rows[at - 1], row)) found.push(row.line);
    else if (found.at(-1) !== undefined) found.push(undefined);
  });
  return found.at(-1) === undefined ? found.slice(0, -1) : found;
};

/** The names like `max_size` or `maxSize` in a removed definition's comments, and then in the message of its removal. */
export const namesPointedTo = (removal: Commit, name: string) => {
  const inCode = new Set(wordsIn(codeOfSide(removal, "-")));
  const said = wordsIn([...sideOf(removal, "-"), removal.subject, reasonIn(removal.body, [name], 800).join("\n")]);
  return [...new Set(said)].filter((word) => word !== name && !inCode.has(word) && partsOf(word).length > 1);
};

/** A version with nothing after its numbers, unlike `v2.0.0-rc.1` or `nightly`. */
const RELEASE = /(?:^|[^\d.])\d+(?:[._]\d+)+$/;

/** Since when users have had a commit. `tags` are those that have it, oldest first. */
export const releaseOf = (tags: ReadonlyArray<string>) => {
  const [first] = tags;
  if (first === undefined) return "no tag has it";
  const release = tags.find((tag) => RELEASE.test(tag)) ?? first;
  return `first in tag ${first}${release === first ? "" : `, released in ${release}`}`;
};
