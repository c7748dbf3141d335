// Follows one definition back in time: `git log -L` follows its lines, and this follows it where it moved to another place.
import { Effect } from "effect";
import { isSameLanguage } from "../../domain/code/calls.ts";
import {
  type Commit,
  commitsIn,
  formerName,
  introduces,
  movedLines,
  narrowed,
  sideOf,
} from "../../domain/code/commits.ts";
import { innerConstant } from "../../domain/code/constants.ts";
import { documentOf } from "../../domain/code/document.ts";
import type { Definition } from "../../domain/code/outline.ts";
import { definitionsOf, soughtOf } from "../../domain/code/symbols.ts";
import { Outliner } from "../../services/outliner.ts";
import { MAX_COMMITS, type Reach } from "./history-reach.ts";

/** The files of a commit that are looked through for a definition that left them. */
const MAX_OLD_FILES = 8;

/** A definition as some commit has it. */
interface Version {
  readonly commit: string;
  readonly path: string;
  readonly definition: Definition;
  readonly lines: ReadonlyArray<string>;
}

/** The definition of a symbol in one commit's file. Of several, it is the one nearest to `line`. */
export const versionAt = Effect.fnUntraced(function* (
  { past, isReadable, seesInnerConstants }: Reach,
  commit: string,
  path: string,
  symbol: string,
  line = 0,
) {
  const text = isReadable(path) ? yield* past.textAt(commit, path) : undefined;
  const outline = text === undefined ? [] : yield* Outliner.use((outliner) => outliner.outline(path, text));
  const named = definitionsOf(outline, soughtOf(symbol).name);
  const exact = named.filter((each) => each.symbol === symbol);
  const [outlined] = (exact.length > 0 ? exact : named).toSorted(
    (a, b) => Math.abs(a.line - line) - Math.abs(b.line - line),
  );
  if (text === undefined) return undefined;
  const definition = outlined ?? (seesInnerConstants && innerConstant(documentOf(path, text), soughtOf(symbol).name));
  if (!definition) return undefined;
  return {
    commit,
    path,
    definition,
    lines: text.split(/\r?\n/).slice(definition.start - 1, definition.end),
  } satisfies Version;
});

/** Where a definition stood before a commit took it away. `home` is the file in which it then appeared. */
export const versionBefore = Effect.fnUntraced(function* (
  reach: Reach,
  { hash, parents: [parent] }: Commit,
  paths: ReadonlyArray<string>,
  symbol: string,
  home?: string,
) {
  for (const path of parent ? paths.slice(0, MAX_OLD_FILES) : []) {
    const before = yield* versionAt(reach, parent ?? hash, path, symbol);
    if (!before) continue;
    const after = yield* versionAt(reach, hash, path, before.definition.symbol);
    const hasLeft = after?.definition.symbol !== before.definition.symbol;
    if (hasLeft || (path === home && before.definition.symbol === symbol)) return before;
  }
  return undefined;
});

/** The commits up to a version, newest first. `isCut` if older ones may be missing. */
export const commitsOf = Effect.fnUntraced(function* (reach: Reach, newest: Version) {
  const { past, isReadable, secondsLeft } = reach;
  const commits: Array<Commit> = [];
  let symbol = newest.definition.symbol;
  following: for (let version = newest; commits.length < MAX_COMMITS && (yield* secondsLeft) > 0;) {
    const log = yield* past.lineLog(
      version.commit,
      version.path,
      version.definition,
      MAX_COMMITS - commits.length,
      yield* secondsLeft,
    );
    // A merge that only passes on its branches' changes has no lines.
    for (const commit of commitsIn(log).filter(({ lines }) => lines.length > 0)) {
      const { hash, path = version.path, oldPath = path, parents } = commit;
      const { name } = soughtOf(symbol);
      if (!isReadable(path) || !isReadable(oldPath)) {
        return {
          commits: [...commits, { ...commit, lines: [], event: "came from a file that may not be read" }],
          isCut: true,
        };
      }
      if (parents.length === 0 && past.isShallow) {
        const event = "the oldest commit of this shallow clone, which need not have changed it";
        return { commits: [...commits, { ...commit, body: "", lines: [], event }], isCut: true };
      }
      if (!introduces(commit, name)) {
        const own = narrowed(commit, name);
        if (own.lines.some((line) => line[0] !== " ")) commits.push(own);
        continue;
      }
      const changed =
        parents.length > 0
          ? (yield* past.lastChange(hash, name, { seconds: yield* secondsLeft, onlyIn: true })).paths
          : [];
      const homes = [...new Set([oldPath, ...changed.filter((each) => isSameLanguage(each, path))])];
      const before = yield* versionBefore(reach, commit, homes, symbol, oldPath);
      const added = sideOf(narrowed(commit, name), "+");
      if (before) {
        const event = before.path === path ? "moved within its file" : `moved from ${before.path}`;
        commits.push({ ...commit, lines: movedLines(before.lines, added), event });
        [version, symbol] = [before, before.definition.symbol];
        continue following;
      }
      const former = formerName(commit, name);
      const isOrigin = !commits.some((each) => each.isOrigin);
      if (former === undefined)
        return {
          commits: [...commits, { ...commit, lines: added.map((line) => `+${line}`), event: "added", isOrigin }],
          isCut: false,
        };
      commits.push({ ...narrowed(commit, name, former), event: `renamed from ${former}`, isOrigin });
      symbol = symbol.slice(0, -name.length) + former;
    }
    // The log ended before the commit that added the definition.
    break;
  }
  return { commits, isCut: true };
});
