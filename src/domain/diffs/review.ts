// Puts a review together: its first line, the overview, every change that must be shown, and the files that are only named.
import { leading, quoteAround } from "../reply/cut.ts";
import type { Passage } from "../reply/passage.ts";
import type { Query, Selection } from "../reply/selection.ts";
import { detached } from "../text/lines.ts";
import { matcherOf } from "../text/matcher.ts";
import { plural } from "../text/plural.ts";
import { type FileTally, foldedNote, type Kind, kindOf, LOCKED, SECRET } from "./file-kinds.ts";
import type { FileHeader } from "./headers.ts";
import { type ChangedFile, coverageOf, overviewOf } from "./overview.ts";
import { sizeOf } from "./pieces.ts";
import { bytesOf, hasCutLine, passagesOf } from "./quotes.ts";
import { hunkRanker, type RankedHunk, ROOMY_BYTES } from "./ranking.ts";
import type { DiffPart } from "./survey.ts";

/** What git tells of a range, beside its diff. */
export interface RangeFacts {
  readonly compared?: string;
  readonly commits?: ReadonlyArray<string>;
}

/** The hunks that come before the folded files, and the folded files that come before all other hunks. */
const LEADING_HUNKS = 4;
const LEADING_FILES = 4;
const QUOTED_HUNKS = 5;
/** Past these, files and commits are still read, but not listed. */
const MAX_LISTED_FILES = 100_000;
const MAX_COMMITS = 1000;
/** So much of what must be shown is handed on, or more for a larger reply or a later page. */
const HANDED_BYTES = 80_000;
/** More than this may not fit any one reply, so the first line says how much there is. */
const BULKY_CHARS = 25_000;
const GLIMPSE = { pieces: 20, bytes: 260 };
const PASSAGE_BYTES = 500;
/** The overview's room: always the least, up to a share of what the changes leave, and a share if they cannot fit anyway. */
const OVERVIEW = { leastBytes: 260, ofSpare: 0.2, ofPartial: 0.06 };

/** Among folded files: a secret, then a deletion or a new mode, then what could not be read, then the harmless. */
const interestOf = (file: FileHeader, { folded, added, removed }: FileTally, kind: Kind) => {
  if (folded === SECRET) return 4;
  if (file.status === "deleted" || file.oldMode !== undefined) return kind === "source" ? 3 : 2.5;
  if (folded !== undefined) return 2;
  return added + removed > 0 && file.status === "modified" ? 0.5 : 1;
};

const sumOf = (pieces: ReadonlyArray<RankedHunk>, form: "whole" | "brief") =>
  pieces.reduce((sum, piece) => sum + bytesOf(piece, form), 0);

const overviewRoom = (wanted: ReadonlyArray<RankedHunk>, budget: number) => {
  const isHopeless = sumOf(wanted, "brief") > budget * 1.5;
  const room = isHopeless
    ? budget * OVERVIEW.ofPartial
    : Math.min(budget * OVERVIEW.ofSpare, budget - sumOf(wanted, "whole"));
  return Math.max(OVERVIEW.leastBytes, room);
};

/** Pieces are joined among those that will fit and among the rest, so that none gets in on its neighbour's merit. */
const joinedWithin = (wanted: ReadonlyArray<RankedHunk>, room: number) => {
  const first = leading(wanted, room, (piece) => bytesOf(piece, "brief"));
  return [...passagesOf(first), ...passagesOf(wanted.slice(first.length))];
};

/** A small reply to a huge diff can only point, so it shows the riskiest lines of more pieces. `expand` has them whole. */
const glimpsesOf = (wanted: ReadonlyArray<RankedHunk>) => [
  ...wanted
    .slice(0, GLIMPSE.pieces)
    .flatMap((piece) => passagesOf([piece]))
    .map((each) =>
      (each.brief ?? each).text.length > GLIMPSE.bytes ? { ...each, brief: quoteAround(each, GLIMPSE.bytes) } : each,
    ),
  ...passagesOf(wanted.slice(GLIMPSE.pieces)),
];

/** A review of one or more diffs: `take` each of their parts, then call `finish`. */
export const diffReviewer = (query: Query, { compared, commits: given = [] }: RangeFacts = {}) => {
  const ranker = hunkRanker(query);
  const { hits } = matcherOf(query);
  const commits = [...given];
  const paths = new Set<string | undefined>();
  const files = new Map<string | undefined, ChangedFile>();
  const folded: Array<Passage> = [];
  const sum = { files: 0, added: 0, removed: 0, folded: 0, source: 0, deleted: 0, unread: 0, submodules: 0, chars: 0 };
  const inert = { white_space_lines: 0, comment_lines: 0, annotation_lines: 0 };
  /** The kinds of the open file's pieces. */
  const kinds = new Set<Kind>();

  const foldFile = (file: FileHeader, tally: FileTally) => {
    const kind = kindOf(file.path);
    const isGone = file.status === "deleted";
    const interest = interestOf(file, tally, kind);
    if (kind === "source" && isGone) sum.deleted++;
    else if (kind === "source" && tally.folded !== undefined && tally.folded !== LOCKED) sum.unread++;
    const needed =
      (kind === "source" && interest >= 1) || (kind === "tests" && isGone && tally.folded === undefined) || undefined;
    const score = interest + hits(file.path ?? "").length * 4;
    folded.push({ path: file.path, note: detached(foldedNote(file, tally)), text: "", score, needed });
  };

  const closeFile = (file: FileHeader, tally: FileTally) => {
    const { path } = file;
    const [kind = kindOf(path)] = kinds.has("source") ? (["source"] as const) : kinds;
    kinds.clear();
    sum.added += tally.added;
    sum.removed += tally.removed;
    if (tally.pieces === 0) sum.folded++;
    else {
      inert.white_space_lines += tally.inert.white_space;
      inert.comment_lines += tally.inert.comment;
      inert.annotation_lines += tally.inert.annotation;
    }
    if (!paths.has(path)) sum.files++;
    if (paths.size >= MAX_LISTED_FILES) return;
    paths.add(path);
    if (tally.pieces === 0) foldFile(file, tally);
    if (tally.pieces === 0 && tally.folded === undefined && file.status !== "deleted") return;
    // A series of commits may change a file more than once.
    const { added = 0, removed = 0, pieces = 0, changed = [] } = files.get(path) ?? {};
    files.set(path, {
      path,
      kind,
      added: added + tally.added,
      removed: removed + tally.removed,
      pieces: pieces + tally.pieces,
      changed: [...new Set([...changed, ...tally.changed])],
    });
  };

  const take = (part: DiffPart) => {
    if ("hunk" in part) {
      const { kind, lines } = part.hunk;
      ranker.add(part.hunk);
      if (kind === "comments") return;
      kinds.add(kind);
      if (lines.at(-1)?.code.startsWith("Subproject commit ")) sum.submodules++;
      if (kind !== "source") return;
      sum.source++;
      sum.chars += sizeOf(lines);
    } else if ("file" in part) closeFile(part.file, part.tally);
    else if ("deletedLine" in part) ranker.noteRemoved(part.deletedLine, part.path);
    else if (commits.length < MAX_COMMITS) commits.push(part.commit);
  };

  const completeness = (wanted: ReadonlyArray<RankedHunk>) => {
    const cut = wanted.filter(hasCutLine).length;
    const exceptions = [
      sum.deleted > 0 && plural(sum.deleted, "deleted file"),
      sum.unread > 0 && `${plural(sum.unread, "file")} named and not read`,
      sum.submodules > 0 && `the commits inside ${plural(sum.submodules, "submodule")}`,
      cut > 0 && "the rest of very long lines",
    ].filter(Boolean);
    if (exceptions.length > 0) return `All source changes are shown, except ${exceptions.join(" and ")}`;
    return sum.source > 0 ? "All source changes are shown" : "No line of executable source changed";
  };

  const finish = (inputBytes: number): Selection => {
    const { wanted, others, isAnswered, unshownWarnings } = ranker.finish(sum.source > 0);
    const room = overviewRoom(wanted, query.budget);
    const handedBytes = Math.max(HANDED_BYTES, 2 * query.budget, query.limit * PASSAGE_BYTES);
    const handed = leading(wanted, handedBytes, (piece) => bytesOf(piece, "brief"));
    const isHuge = !isAnswered && handed.length < wanted.length && query.budget < ROOMY_BYTES;
    const [hunks, later] = [
      isHuge ? glimpsesOf(handed) : joinedWithin(handed, query.budget - room),
      passagesOf(others),
    ];
    const named = leading(
      folded.sort((a, b) => b.score - a.score),
      handedBytes,
      ({ path = "" }) => path.length + 30,
    ).map((file) => (isAnswered ? { ...file, needed: undefined, score: hits(file.path ?? "").length } : file));
    const offered = [
      ...hunks.slice(0, LEADING_HUNKS),
      ...named.slice(0, LEADING_FILES),
      ...hunks.slice(LEADING_HUNKS),
      ...named.slice(LEADING_FILES),
    ];
    const isAllHanded =
      handed.length === wanted.length && handed.filter(({ hunk }) => hunk.kind === "source").length === sum.source;
    const riskiestFirst = [...new Set([...hunks.map(({ path }) => path), ...files.keys()])].flatMap(
      (path) => files.get(path) ?? [],
    );
    const size = `${plural(sum.files, "file")}, +${sum.added} -${sum.removed}`;
    const isBulky = !isAnswered && sum.chars > Math.max(query.budget, BULKY_CHARS);
    const bulk = isBulky && `about ${Math.round(sum.chars / 1000)} KB of source changes`;
    const quoted = Math.min(hunks.length, QUOTED_HUNKS) + Math.min(named.length, LEADING_FILES);
    return {
      headline: [isAnswered ? `the matching hunks alone, of ${size}` : size, compared, bulk].filter(Boolean).join(", "),
      whenComplete: isAllHanded && !isAnswered ? completeness(wanted) : undefined,
      passages: [...offered, ...later],
      total: ranker.total() - handed.length - others.length + hunks.length + later.length + sum.folded,
      inputBytes,
      facts: {
        diff: { compared, files: sum.files, added: sum.added, removed: sum.removed },
        ...(!isAnswered && overviewOf(commits, riskiestFirst, room)),
      },
      omitted: { ...inert, changes_to_assertions: unshownWarnings },
      layout: { quoted: isAnswered ? quoted : 1, located: isAnswered ? quoted : 1, most: offered.length },
      coverage: coverageOf(riskiestFirst, [...handed, ...others], [...hunks, ...later], query.budget),
    };
  };

  return { take, finish };
};
