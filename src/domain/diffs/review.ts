// Puts a review together: its first line, the overview, every change that must be shown, and the files that are only named.
import { leading, quoteAround } from "../reply/cut.ts";
import { jsonBytes, type Passage } from "../reply/passage.ts";
import type { Coverage, Facts, Query, Selection } from "../reply/selection.ts";
import { writtenBytes, writtenBytesOfAll } from "../reply/writing.ts";
import { detached } from "../text/lines.ts";
import { matcherOf } from "../text/matcher.ts";
import { plural } from "../text/plural.ts";
import { CONDENSED_NOTE } from "./condensed.ts";
import { type FileTally, foldedNote, folderMoveOf, type Kind, kindOf, LOCKED, SECRET } from "./file-kinds.ts";
import type { FileHeader } from "./headers.ts";
import { largeReview } from "./large-review.ts";
import { machineWrittenCounter, machineWrittenWithin } from "./machine-written.ts";
import { type ChangedFile, coverageOf, hasVersions, overviewOf } from "./overview.ts";
import { sizeOf } from "./pieces.ts";
import { bytesOf, hasCutLine, passagesOf } from "./quotes.ts";
import { hunkRanker, type RankedHunk, ROOMY_BYTES } from "./ranking.ts";
import { type FileText, soughtAround, withSpareRoom } from "./spare-room.ts";
import { CHANGELOG, newLinesKeeper, README, userLines, type Users } from "./surroundings.ts";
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
const OVERVIEW = { leastBytes: 260, ofSpare: 0.2, ofPartial: 0.06, largeBytes: 700 };
/** The most for the changelog and the users of changed functions, the users' part of that, and what they leave spare. */
const SURROUNDINGS = { share: 0.12, bytes: 3600, ofUsers: 0.4, margin: 0.04 };
/** What a complete review may add of unchanged code: a share of its own size, within bounds. The README has its own room. */
const SPARE = { share: 0.75, leastBytes: 2000, mostBytes: 8000, readmeBytes: 1200, worthwhileBytes: 400 };
/** Larger changes are condensed even if they would fit. */
const VERBATIM_BYTES = 12_000;
const MAX_FUNCTIONS = 30;
const NAMED_SUBMODULES = 3;
const MANY_MOVED = 4;
/** For the long first line of a large review, and its last. */
const FRAME_BYTES = 150;

type Ranking = ReturnType<ReturnType<typeof hunkRanker>["finish"]>;

/** The quoted changes of a review, and what goes with them. */
interface Body {
  readonly hunks: ReadonlyArray<Passage>;
  /** How many of the wanted pieces are in them. */
  readonly handed: number;
  /** All of them are `needed`. */
  readonly isWhole: boolean;
  readonly isCondensed: boolean;
  /** The pieces that were not wanted, and are quoted since there was room. */
  readonly extras?: ReadonlyArray<RankedHunk>;
  readonly facts: Facts;
  readonly coverage: Coverage;
}

/** Among folded files: a secret, then a deletion or a new mode, then what could not be read, then the harmless. */
const interestOf = (file: FileHeader, { folded, added, removed }: FileTally, kind: Kind) => {
  if (folded === SECRET) return 4;
  if (file.status === "deleted" || file.oldMode !== undefined) return kind === "source" ? 3 : 2.5;
  if (folded !== undefined) return 2;
  return added + removed > 0 && file.status === "modified" ? 0.5 : 1;
};

/** Files that went unchanged from one folder to another, as one entry for each such move. */
const movesOf = (moved: ReadonlyArray<{ readonly move: string; readonly passage: Passage }>) =>
  [...Map.groupBy(moved, ({ move }) => move)].flatMap(([move, own]): ReadonlyArray<Passage> => {
    if (own.length < MANY_MOVED) return own.map(({ passage }) => passage);
    return [{ note: `${plural(own.length, "file")} moved unchanged from ${move}`, text: "", score: 1, needed: true }];
  });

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
  const isRoomy = query.budget >= ROOMY_BYTES;
  // JSON is read by programs, which expect the diff's own lines, and so does a model that reads every passage.
  const mayCondense = isRoomy && (query.format ?? "json") !== "json" && !query.thorough;
  const handedBytes = Math.max(HANDED_BYTES, 2 * query.budget, query.limit * PASSAGE_BYTES);
  const mostAround = Math.min(query.budget * SURROUNDINGS.share, SURROUNDINGS.bytes);
  const commits = [...given];
  const [changelog, readme] = [newLinesKeeper(CHANGELOG), newLinesKeeper(README)];
  const machineWritten = machineWrittenCounter();
  const [submodules, functions] = [new Set<string | undefined>(), new Set<string>()];
  const paths = new Set<string | undefined>();
  const files = new Map<string | undefined, ChangedFile>();
  const folded: Array<Passage> = [];
  const moved: Array<{ readonly move: string; readonly passage: Passage }> = [];
  const sum = { files: 0, added: 0, removed: 0, folded: 0, source: 0, deleted: 0, unread: 0, chars: 0 };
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
    const passage = { path: file.path, note: detached(foldedNote(file, tally)), text: "", score, needed };
    const move = mayCondense ? folderMoveOf(file, tally) : undefined;
    if (move === undefined) folded.push(passage);
    else moved.push({ move, passage });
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
      const { path, kind, lines, standings = [] } = part.hunk;
      ranker.add(part.hunk);
      if (kind === "comments") return;
      kinds.add(kind);
      if (lines.at(-1)?.code.startsWith("Subproject commit ")) submodules.add(path);
      changelog.take(part.hunk);
      readme.take(part.hunk);
      machineWritten.take(part.hunk);
      if (kind !== "source") return;
      for (const [at, { owner }] of standings.entries()) {
        const isOld = owner?.isFunction && !owner.whole && /^[\w$]+$/.test(owner.symbol);
        if (isOld && lines[at]?.kind !== "context" && functions.size < MAX_FUNCTIONS) functions.add(owner.symbol);
      }
      sum.source++;
      sum.chars += sizeOf(lines);
    } else if ("file" in part) closeFile(part.file, part.tally);
    else if ("deletedLine" in part) ranker.noteRemoved(part.deletedLine, part.path);
    else if (commits.length < MAX_COMMITS) commits.push(part.commit);
  };

  const completeness = (wanted: ReadonlyArray<RankedHunk>, isWhole: boolean) => {
    const cut = wanted.filter(hasCutLine).length;
    const inner = [...submodules].slice(0, NAMED_SUBMODULES).join(", ");
    const exceptions = [
      sum.deleted > 0 && plural(sum.deleted, "deleted file"),
      sum.unread > 0 && `${plural(sum.unread, "file")} named and not read`,
      submodules.size > 0 && `the commits inside ${plural(submodules.size, "submodule")} (${inner})`,
      cut > 0 && "the rest of very long lines",
    ].filter(Boolean);
    const shown = isWhole
      ? "All source changes are shown"
      : "All changes to old code are shown, with the new code that it names";
    if (exceptions.length > 0) return `${shown}, except ${exceptions.join(" and ")}`;
    return sum.source > 0 ? shown : "No line of executable source changed";
  };

  const filesBy = (passages: ReadonlyArray<Pick<Passage, "path">>) =>
    [...new Set([...passages.map(({ path }) => path), ...files.keys()])].flatMap((path) => files.get(path) ?? []);

  /** The changelog and the users of changed functions, in about `room` bytes. */
  const surroundingsIn = (room: number, { wanted }: Ranking, users: ReadonlyArray<Users>) => {
    if (!isRoomy) return { news: [], facts: {}, bytes: 0 };
    const lines = userLines(users, room * SURROUNDINGS.ofUsers);
    const isQuoted = wanted.some(({ hunk }) => hunk.path === changelog.path());
    const news = isQuoted ? undefined : changelog.passage(room - jsonBytes(lines));
    return {
      news: news ? [news] : [],
      facts: lines.length > 0 ? { used_by: lines } : {},
      bytes: jsonBytes(lines) + (news ? writtenBytes("text", news) : 0),
    };
  };

  /** The changes as the diff has them, the riskiest first. */
  const verbatim = (ranking: Ranking, users: ReadonlyArray<Users>): Body => {
    const { wanted, others, isAnswered } = ranking;
    const spare = query.budget - sumOf(wanted, "whole");
    const { news, facts, bytes } = surroundingsIn(Math.min(mostAround, spare), ranking, users);
    const room = overviewRoom(wanted, query.budget - bytes);
    const handed = leading(wanted, handedBytes, (piece) => bytesOf(piece, "brief"));
    const isHuge = !isAnswered && handed.length < wanted.length && !isRoomy;
    const hunks = isHuge ? glimpsesOf(handed) : joinedWithin(handed, query.budget - bytes - room);
    const riskiestFirst = filesBy(hunks);
    return {
      hunks: [...hunks, ...news],
      handed: handed.length,
      isWhole: true,
      isCondensed: false,
      facts: isAnswered ? {} : { ...overviewOf(commits, riskiestFirst, room), ...facts },
      coverage: coverageOf(riskiestFirst, [...handed, ...others], [...hunks, ...passagesOf(others)], query.budget),
    };
  };

  /** The changes condensed, file by file. The quotes and the list of what is left out name the source files. */
  const large = (ranking: Ranking, users: ReadonlyArray<Users>, namedBytes: number): Body => {
    const { neededBytes, within } = largeReview(ranking.wanted, query);
    const unquoted = filesBy([]).filter((file) => file.kind !== "source" || hasVersions(file));
    const room = query.budget - namedBytes - CONDENSED_NOTE.length - FRAME_BYTES;
    // The overview and the surroundings give way to the changes that are needed, unless those cannot fit anyway.
    const spare = neededBytes > room ? Infinity : room - neededBytes - query.budget * SURROUNDINGS.margin;
    const overview = overviewOf(commits, unquoted, Math.max(OVERVIEW.leastBytes, Math.min(OVERVIEW.largeBytes, spare)));
    const { news, facts, bytes } = surroundingsIn(Math.min(mostAround, spare - jsonBytes(overview)), ranking, users);
    const { passages, ...rest } = within(room - jsonBytes(overview) - bytes);
    return {
      ...rest,
      hunks: [...passages.slice(0, 1), ...news, ...passages.slice(1)],
      handed: ranking.wanted.length,
      facts: { ...overview, ...facts },
      isCondensed: true,
    };
  };

  let ranked: Ranking | undefined;
  const rankingOf = () => (ranked ??= ranker.finish(sum.source > 0));

  /** The files and names to read for `finish`. None if the changes alone will fill the reply. */
  const sought = () => soughtAround(mayCondense && sum.chars < 2 * query.budget ? rankingOf().wanted : []);

  /** The body that `build` makes, and with room to spare also the README's new lines and the code around the changes. */
  const filled = (build: (ranking: Ranking) => Body, texts: ReadonlyArray<FileText>, namedBytes: number): Body => {
    const ranking = rankingOf();
    const body = build(ranking);
    const bytes = writtenBytesOfAll("text", body.hunks);
    const frame =
      namedBytes + jsonBytes([body.facts, CONDENSED_NOTE]) + FRAME_BYTES + query.budget * SURROUNDINGS.margin;
    const spare = query.budget - bytes - frame;
    if (!mayCondense || !body.isWhole || spare < SPARE.worthwhileBytes) return body;
    const isQuoted = ranking.wanted.some(({ hunk }) => hunk.path === readme.path());
    const news = isQuoted ? undefined : readme.passage(Math.min(SPARE.readmeBytes, spare / 4));
    const most = Math.min(SPARE.mostBytes, Math.max(SPARE.leastBytes, bytes * SPARE.share));
    const room = Math.min(most, spare - (news ? writtenBytes("text", news) : 0));
    const { wanted, used } = withSpareRoom(ranking.wanted, texts, query, { room, isCondensed: body.isCondensed });
    const wider = wanted.some(({ around }) => around) ? build({ ...ranking, wanted }) : body;
    const chosen = wider.isWhole ? wider : body;
    const order = chosen.hunks.length + 1;
    const extras = machineWrittenWithin(
      ranking.others,
      room + bytes - writtenBytesOfAll("text", [...chosen.hunks, ...used]),
    );
    const more = [...used, ...(news ? [news] : []), ...passagesOf(extras.map((piece) => ({ ...piece, score: 1 })))];
    return {
      ...chosen,
      extras,
      hunks: [...chosen.hunks, ...more.map((each) => ({ ...each, needed: undefined, order }))],
    };
  };

  /** `users` are those of `changedFunctions`, and `texts` the files of `sought`. */
  const finish = (
    inputBytes: number,
    users: ReadonlyArray<Users> = [],
    texts: ReadonlyArray<FileText> = [],
  ): Selection => {
    const ranking = rankingOf();
    const { wanted, others, isAnswered, unshownWarnings } = ranking;
    const namedFiles = [...folded, ...movesOf(moved)].sort((a, b) => b.score - a.score);
    const namedBeside = (quoted: ReadonlyArray<RankedHunk>) =>
      leading([...namedFiles, ...machineWritten.entries(quoted)], handedBytes, ({ path = "" }) => path.length + 30).map(
        (file) => (isAnswered ? { ...file, needed: undefined, score: hits(file.path ?? "").length } : file),
      );
    const isLarge =
      mayCondense &&
      (sumOf(wanted, "whole") > VERBATIM_BYTES || sumOf(wanted, "brief") > query.budget - OVERVIEW.leastBytes);
    const namedBytes = namedBeside(wanted).reduce(
      (sum, file) => sum + (file.needed ? writtenBytes("text", file) : 0),
      0,
    );
    const build = (each: Ranking) =>
      isLarge ? large(each, users, Math.min(namedBytes, mostAround)) : verbatim(each, users);
    const body = filled(build, texts, namedBytes);
    const { hunks, handed, extras = [] } = body;
    const named = namedBeside([...wanted, ...extras]);
    const atEnd = (passage: Passage) => (isLarge ? { ...passage, order: hunks.length + 1 } : passage);
    const told = [changelog.path(), readme.path()].filter((path) => path && hunks.some((each) => each.path === path));
    // The other lines of the changelog and the README wait for `expand` with their path.
    const later = passagesOf(others.filter((each) => !told.includes(each.hunk.path) && !extras.includes(each))).map(
      atEnd,
    );
    const offered = [
      ...hunks.slice(0, LEADING_HUNKS),
      ...named.slice(0, LEADING_FILES).map(atEnd),
      ...hunks.slice(LEADING_HUNKS),
      ...named.slice(LEADING_FILES).map(atEnd),
    ];
    const isAllHanded =
      handed === wanted.length && wanted.filter(({ hunk }) => hunk.kind === "source").length === sum.source;
    const size = `${plural(sum.files, "file")}, +${sum.added} -${sum.removed}`;
    const isBulky = !isAnswered && sum.chars > Math.max(query.budget, BULKY_CHARS) && !(isLarge && body.isWhole);
    const bulk = isBulky && `about ${Math.round(sum.chars / 1000)} KB of source changes`;
    const quoted = Math.min(hunks.length, QUOTED_HUNKS) + Math.min(named.length, LEADING_FILES);
    return {
      headline: [isAnswered ? `the matching hunks alone, of ${size}` : size, compared, bulk].filter(Boolean).join(", "),
      whenComplete: isAllHanded && !isAnswered ? completeness(wanted, body.isWhole) : undefined,
      passages: [...offered, ...later],
      total:
        ranker.total() -
        handed -
        others.length +
        hunks.length +
        later.length +
        sum.folded -
        folded.length -
        moved.length +
        namedFiles.length +
        machineWritten.entries([...wanted, ...extras]).length,
      inputBytes,
      notes: isLarge ? [CONDENSED_NOTE] : undefined,
      facts: { diff: { compared, files: sum.files, added: sum.added, removed: sum.removed }, ...body.facts },
      omitted: { ...inert, changes_to_assertions: unshownWarnings },
      layout: { quoted: isAnswered ? quoted : 1, located: isAnswered ? quoted : 1, most: offered.length },
      coverage: body.coverage,
    };
  };

  /** The old functions outside any type that changed. A small reply has no room for their users. */
  const changedFunctions = () => (isRoomy ? [...functions] : []);

  return { take, changedFunctions, sought, finish };
};
