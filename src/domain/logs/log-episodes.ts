// Tells a pattern that is always there from one that began, ended, surged or paused.
import { type Activity, RARE, type Slot, together } from "./log-activity.ts";
import type { Family, Pattern } from "./log-patterns.ts";

/** A pattern is absent when it has been away for so many of its usual intervals, and this share of the whole time. */
const ABSENT = { intervals: 10, share: 0.01 };
/** A surge has so many lines, this share of its pattern's, and so many times the rate of the rest. */
const SURGE = { lines: 10, share: 0.05, rate: 5 };
/** Variants of one message are one episode when no more than this share of the whole time parts them. */
const NEAR_SHARE = 0.02;
/** A rare variant beside one that is so many times as common is news of its own. */
const DWARFED = 50;

export interface Span {
  readonly first: number;
  readonly last: number;
}

export interface Course extends Span {
  readonly began: boolean;
  readonly ended: boolean;
  readonly surge: Slot | undefined;
  readonly pause: Span | undefined;
}

export const spanOf = (spans: ReadonlyArray<Span>): Span => ({
  first: spans.reduce((least, { first }) => Math.min(least, first), Infinity),
  last: spans.reduce((most, { last }) => Math.max(most, last), -Infinity),
});

/** The stretch whose lines most exceed what `rate` would give. */
const densest = (slots: ReadonlyArray<Slot>, rate: number) => {
  const excess = ({ first, last, count }: Slot) => count - rate * (last - first);
  let [best, open]: ReadonlyArray<Slot | undefined> = [];
  for (const slot of slots) {
    const longer: Slot | undefined = open && { first: open.first, last: slot.last, count: open.count + slot.count };
    open = longer && excess(longer) > excess(slot) ? longer : slot;
    if (!best || excess(open) > excess(best)) best = open;
  }
  return best;
};

const surgeOf = ({ slots, count, width }: Activity, { first, last }: Span) => {
  const rateIn = (part: Slot) => part.count / Math.max(width, part.last - part.first);
  const rateOutside = (part: Slot) => (count - part.count) / Math.max(width, last - first - (part.last - part.first));
  const rough = densest(slots, (1.5 * count) / Math.max(width, last - first));
  if (!rough || rough.count === count) return undefined;
  // Its edges are sharpest at a rate between those inside and outside.
  const [high, low] = [rateIn(rough), rateOutside(rough)];
  const surge = high > low ? densest(slots, (high - low) / Math.log(high / low)) : undefined;
  const isLarge = surge && surge.count >= Math.max(SURGE.lines, count * SURGE.share) && surge.count < count;
  return isLarge && rateIn(surge) >= SURGE.rate * rateOutside(surge) ? surge : undefined;
};

const courseOf = (activity: Activity, whole: Span): Course => {
  const { slots, count } = activity;
  const span = spanOf(slots);
  const surge = surgeOf(activity, span);
  const usual = (span.last - span.first) / Math.max(1, count - (surge?.count ?? 1));
  const isAway = (time: number) => time > Math.max(ABSENT.intervals * usual, ABSENT.share * (whole.last - whole.first));
  const gaps = slots.slice(1).map(({ first }, at) => ({ first: slots[at]?.last ?? first, last: first }));
  const longest = gaps.reduce((a, b) => (b.last - b.first > a.last - a.first ? b : a), { first: 0, last: 0 });
  return {
    ...span,
    began: isAway(span.first - whole.first),
    ended: isAway(whole.last - span.last),
    surge,
    pause: !surge && isAway((longest.last - longest.first) / 2) ? longest : undefined,
  };
};

export const hasChanged = ({ began, ended, surge, pause }: Course) => began || ended || !!surge || !!pause;

/** The variants of one message that ran the same course. */
export interface Episode {
  readonly variants: ReadonlyArray<Pattern<Activity>>;
  readonly activity: Activity;
  readonly course: Course;
}

export const episodesOf = ({ members }: Family<Activity>, whole: Span): ReadonlyArray<Episode> => {
  const episodeOf = (variants: ReadonlyArray<Pattern<Activity>>) => {
    const activity = together(variants.map(({ data }) => data));
    return { variants, activity, course: courseOf(activity, whole) };
  };
  const most = Math.max(...members.map(({ data }) => data.count));
  const [steady, changing, alone]: [Array<Episode>, Array<Episode>, Array<Episode>] = [[], [], []];
  for (const episode of members.map((member) => episodeOf([member]))) {
    const { count } = episode.activity;
    if (count <= RARE && most >= count * DWARFED) alone.push(episode);
    else (count > RARE && !hasChanged(episode.course) ? steady : changing).push(episode);
  }

  const chains: Array<Array<Episode>> = steady.length > 0 ? [steady] : [];
  const spanIn = ({ course }: Episode) => course.surge ?? course;
  let reach = -Infinity;
  for (const episode of changing.sort((a, b) => spanIn(a).first - spanIn(b).first)) {
    if (spanIn(episode).first > reach + NEAR_SHARE * (whole.last - whole.first)) chains.push([]);
    chains.at(-1)?.push(episode);
    reach = Math.max(reach, spanIn(episode).last);
  }
  const joined = (chain: ReadonlyArray<Episode>) => episodeOf(chain.flatMap(({ variants }) => variants));
  return [...alone, ...chains.map((chain) => (chain.length === 1 && chain[0] ? chain[0] : joined(chain)))];
};
