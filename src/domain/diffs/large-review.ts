// Chooses what a review keeps when even its condensed changes may not fit, and names what it leaves out.
import { clip } from "../reply/cut.ts";
import { jsonBytes, type Passage } from "../reply/passage.ts";
import type { Coverage, Query } from "../reply/selection.ts";
import { writtenBytes } from "../reply/writing.ts";
import { matcherOf } from "../text/matcher.ts";
import { plural } from "../text/plural.ts";
import { withoutFraming } from "../text/question.ts";
import { type Condensed, condensed } from "./condensed.ts";
import { isConfiguration, isDeclarations, isManifest } from "./file-kinds.ts";
import { IMPORT } from "./hazards.ts";
import type { RankedHunk } from "./ranking.ts";
import { withImportsOnce } from "./repeated-imports.ts";
import { isChanged, isNew, reachedUnits, type Unit, unitsOf } from "./units.ts";

/** What a part is to old code. A review is incomplete without the first two. */
const ROLES = {
  changed: "changes to old code",
  reached: "new code that old code may call",
  apart: "new code that no old code in the diff names",
  gone: "the bodies of removed definitions",
  imports: "added or removed imports",
  other: "settings, type declarations and tests",
};
type Role = keyof typeof ROLES;

/** How much more a change counts in a file that the task is about. */
const MATCHING_WEIGHT = 2;
/** Added to each part's size, or many trifles would push out one risky function. */
const PART_CHARS = 300;
/** The most and the least room for naming what is left out, and what is added to an estimate of that. */
const LIST = { share: 0.05, leastBytes: 300, spareBytes: 100 };
/** How many definitions the list names for a file, and whether that goes without its folder. The fullest comes first. */
const DETAILS = [
  ...[30, 8].map((names) => ({ names, isShort: false })),
  ...[8, 4, 1, 0].map((names) => ({ names, isShort: true })),
];

interface Part extends Condensed {
  readonly role: Role;
  /** Its risk and its bearing on the task, for each of its characters. */
  readonly worth: number;
}

const isNeeded = ({ role }: Part) => role === "changed" || role === "reached";

/** Code comes before the other files that are needed. With a task, old code comes before new; without, risk decides. */
const tiersFor = (task: string) => (part: Part) => {
  if (!isNeeded(part)) return 3;
  if ((part.unit.rows[0]?.piece.hunk.weight ?? 1) < 1) return 2;
  return Number(task !== "" && part.role === "reached");
};

const roleOf = (unit: Unit, isReached: boolean): Role => {
  const { path, whole } = unit;
  const changed = unit.rows.filter((row) => isChanged(row) && row.code.trim() !== "");
  if (changed.length === 0) return "changed";
  if (changed.every(({ piece }) => piece.isAside) || isDeclarations(path)) return "other";
  if (isConfiguration(path) && !isManifest(path) && changed.every(({ piece }) => !piece.keepsContext))
    return changed.some(({ piece }) => piece.hunk.kind !== "source") ? "changed" : "other";
  if (!whole && changed[0]?.piece.hunk.isNewFile && !changed.every(({ code }) => IMPORT.test(code)))
    return changed[0].piece.hunk.kind === "source" ? "reached" : "changed";
  if (whole) return isNew(unit) ? (isReached ? "reached" : "apart") : "gone";
  const isOneSided = changed.every(({ kind }) => kind === changed[0]?.kind);
  return isOneSided && changed.every(({ code }) => IMPORT.test(code)) ? "imports" : "changed";
};

/** Each changed line has an equal share of its piece's score. */
const worthOf = ({ rows }: Unit) => {
  const changed = rows.filter(isChanged);
  const scores = [...Map.groupBy(changed, ({ piece }) => piece)].map(
    ([{ score, keepsContext, hunk }, own]) =>
      (score * (keepsContext ? MATCHING_WEIGHT : 1) * own.length) /
      Math.max(own.length, hunk.lines.filter(isChanged).length),
  );
  return (
    scores.reduce((a, b) => a + b, 0) / changed.reduce((sum, { code }) => sum + code.trim().length + 6, PART_CHARS)
  );
};

/** A line for each role, with the files and as many of the definitions as fit. */
const listOf = (parts: ReadonlyArray<Part>, bytes: number) => {
  const fileOf = (own: ReadonlyArray<Part>, most: number, isShort: boolean) => {
    const path = own[0]?.unit.path ?? "the diff";
    const all = [...new Set(own.flatMap(({ unit }) => unit.whole?.symbol ?? unit.symbol ?? []))];
    const names = [...all.slice(0, most), ...(all.length > most ? [`${all.length - most} more`] : [])];
    return `${isShort ? path.slice(path.lastIndexOf("/") + 1) : path}${most > 0 && all.length > 0 ? ` (${names.join(", ")})` : ""}`;
  };
  const linesWith = ({ names, isShort }: (typeof DETAILS)[number]) =>
    Object.entries(ROLES).flatMap(([role, title]) => {
      const own = parts.filter((part) => part.role === role);
      const files = [...Map.groupBy(own, ({ unit }) => unit.path).values()];
      if (files.length === 0) return [];
      if (role === "imports") return [`${title}, in ${plural(files.length, "file")}`];
      return [
        `${title}: ${files.map((file) => fileOf(file, role === "changed" ? names : names >> 1, isShort)).join(", ")}`,
      ];
    });
  const forms = DETAILS.map(linesWith);
  return (
    forms.find((lines) => jsonBytes(lines) <= bytes) ??
    (forms.at(-1) ?? []).map((line, _, { length }) => clip(line, bytes / length - 4))
  );
};

/** The condensed changes of a review. `within` shares a reply's room among them. */
export const largeReview = (wanted: ReadonlyArray<RankedHunk>, query: Query) => {
  const { hits } = matcherOf({ ...query, task: withoutFraming(query.task, "diff") });
  const units = withImportsOnce(unitsOf(wanted));
  const reached = reachedUnits(units, (name) => hits(name).length > 0);
  const parts = condensed(units).map((each): Part => {
    return { ...each, role: roleOf(each.unit, reached.has(each.unit)), worth: worthOf(each.unit) };
  });
  const tierOf = tiersFor(query.task);
  const ranked = parts.toSorted((a, b) => tierOf(a) - tierOf(b) || b.worth - a.worth);
  // Files stand as their best pieces do, and each is read from the top.
  const files = Map.groupBy(parts, ({ unit }) => unit.path);
  const inOrder = [...new Set(wanted.map(({ hunk }) => hunk.path))].flatMap((path) => files.get(path) ?? []);
  const sizes = new Map(inOrder.map((part, at) => [part, writtenBytes("text", part.lean, inOrder[at - 1]?.lean)]));
  const orders = new Map(inOrder.map((part, at) => [part, at + 1]));
  const bytesOf = (some: ReadonlyArray<Part>) => some.reduce((sum, part) => sum + (sizes.get(part) ?? 0), 0);

  const neededBytes = bytesOf(ranked.filter(isNeeded));

  const fitting = (room: number) => {
    const hasRoomForOthers = neededBytes <= room;
    return new Set(
      ranked.filter((part) => {
        const fits = bytesOf([part]) <= room && (hasRoomForOthers || isNeeded(part));
        if (fits) room -= bytesOf([part]);
        return fits;
      }),
    );
  };

  const within = (room: number) => {
    const isWhole = bytesOf(parts) <= room;
    // The list gives way to the changes that are needed, unless those cannot fit anyway.
    const spare = room - neededBytes;
    const mostListed = Math.min(query.budget * LIST.share, spare >= LIST.leastBytes ? spare : Infinity);
    const estimate = fitting(room - mostListed / 2);
    const unlisted = ranked.filter((part) => !estimate.has(part));
    const bytes = isWhole ? 0 : Math.min(mostListed, jsonBytes(listOf(unlisted, mostListed)) + LIST.spareBytes);
    const chosen = fitting(room - bytes);
    const first = inOrder.filter((part) => chosen.has(part)).sort((a, b) => (isWhole ? 0 : tierOf(a) - tierOf(b)));
    const passages = [...first, ...ranked.filter((part) => !chosen.has(part))].map((part): Passage => ({
      ...(isWhole ? part.full : part.lean),
      ...(!chosen.has(part) && !isNeeded(part) && { score: 0 }),
      needed: isWhole || isNeeded(part) || undefined,
      order: orders.get(part),
    }));
    const describe: Coverage["describe"] = (_, quoted = []) => {
      const shown = new Set(quoted.map(({ order }) => order));
      const left = ranked.filter((part) => !shown.has(orders.get(part)));
      return isWhole ? {} : { left_out: listOf(left, bytes) };
    };
    return { passages, isWhole, coverage: { bytes, describe } };
  };

  return { neededBytes, within };
};
