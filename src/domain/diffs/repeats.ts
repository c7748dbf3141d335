// Finds runs of diff lines that say nothing new: the same change made a second time, and the old place of moved code.
import { plural } from "../text/plural.ts";
import { isInLiteral, type Line } from "./meaning.ts";
import { spanOf } from "./quotes.ts";

export interface Stretch {
  readonly path: string | undefined;
  readonly lines: ReadonlyArray<Line>;
}

/** Lines are looked up by so many in a row. */
const KEY_LINES = 3;
/** A shorter run is read sooner than it is looked up. */
const MIN_SAVED_CHARS = 130;

interface Place {
  readonly stretch: Stretch;
  readonly at: number;
}

const depthOf = ({ code }: Line) => code.length - code.trimStart().length;

/** A removed line that may have moved is compared as if it were added. */
const textOf = ({ kind, code }: Line, asMoved = false) =>
  `${asMoved ? (kind === "removed" ? "added" : "") : kind} ${code.trim()}`;

const keyAt = ({ stretch, at }: Place, asMoved = false) =>
  stretch.lines
    .slice(at, at + KEY_LINES)
    .map((line) => textOf(line, asMoved))
    .join("\n");

/** How many lines are the same from two places on. All may be indented by the same amount more. */
const sharedLines = (own: Place, other: Place | undefined, asMoved: boolean) => {
  if (!other) return 0;
  const most = own.stretch === other.stretch ? Math.abs(own.at - other.at) : Infinity;
  let [count, shift] = [0, NaN];
  for (; count < most; count++) {
    const [a, b] = [own.stretch.lines[own.at + count], other.stretch.lines[other.at + count]];
    if (!a || !b || isInLiteral(a) || textOf(a, asMoved) !== textOf(b)) break;
    if (count === 0) shift = depthOf(a) - depthOf(b);
    if (depthOf(a) - depthOf(b) !== shift) break;
  }
  return count;
};

/** For each line that need not be quoted, the mark that stands for its run. A run's first line stays, to place it. */
export const repeatsIn = (stretches: ReadonlyArray<Stretch>) => {
  const marks = new Map<Line, { readonly text: string }>();
  const places = stretches.flatMap((stretch) => stretch.lines.map((_, at) => ({ stretch, at })));
  const isAdded = ({ stretch, at }: Place) => stretch.lines[at]?.kind === "added";
  const added = new Map(places.filter(isAdded).map((place) => [keyAt(place), place]));
  const earlier = new Map<string, Place>();

  const fold = (own: Place, other: Place | undefined, asMoved: boolean) => {
    const count = sharedLines(own, other, asMoved);
    const run = own.stretch.lines.slice(own.at + 1, own.at + count);
    if (!other || run.reduce((sum, { code }) => sum + code.trim().length + 5, 0) < MIN_SAVED_CHARS) return false;
    const { start, end } = spanOf(other.stretch.lines.slice(other.at + 1, other.at + count));
    const file = other.stretch.path === own.stretch.path ? "" : `${other.stretch.path}:`;
    const where = `${file}${start}${end === start ? "" : `-${end}`}`;
    const isRemoval = run.every(({ kind }) => kind === "removed");
    const how = asMoved ? "moved to" : isRemoval ? "removed as above" : "the same as";
    const mark = { text: `${plural(run.length, "line")} ${how} ${where}` };
    for (const line of run) marks.set(line, mark);
    return true;
  };

  for (const place of places) {
    const line = place.stretch.lines[place.at];
    if (!line || line.kind === "context" || marks.has(line)) continue;
    const key = keyAt(place);
    const hasMoved = line.kind === "removed" && fold(place, added.get(keyAt(place, true)), true);
    if (!hasMoved && !fold(place, earlier.get(key), false) && !earlier.has(key)) earlier.set(key, place);
  }
  return marks;
};
