// A log that names no year, or no date, takes them from the logs beside it.
import { DAY_MS } from "../time.ts";
import type { Activities, Sample } from "./log-activity.ts";
import { spanOf } from "./log-episodes.ts";
import type { Mention } from "./log-search.ts";
import { isYearless, NO_YEAR } from "./log-time.ts";

/** 0 for a time with no date, 1 for one with no year, and 2 for a full one. */
const fullnessOf = (time: number) => (time < Date.UTC(NO_YEAR, 0) ? 0 : isYearless(time) ? 1 : 2);

/** The whole days or years that bring a time nearest to a fuller one. */
const shiftOf = (time: number, anchor: number) => {
  if (fullnessOf(time) >= fullnessOf(anchor)) return 0;
  if (fullnessOf(time) === 0) return Math.round((anchor - time) / DAY_MS) * DAY_MS;
  return [-1, 0, 1]
    .map((years) => new Date(time).setUTCFullYear(new Date(anchor).getUTCFullYear() + years) - time)
    .reduce((a, b) => (Math.abs(time + b - anchor) < Math.abs(time + a - anchor) ? b : a));
};

export const onOneCalendar = (activities: Activities, mentions: ReadonlyArray<Mention>) => {
  const byFile = Map.groupBy(
    activities.families.flatMap(({ members }) => members),
    ({ file }) => file,
  );
  const ends = new Map(
    [...byFile].map(([file, own]) => [file, spanOf(own.map(({ data }) => spanOf(data.slots))).last]),
  );
  const anchor = Math.max(...ends.values());
  const shifts = new Map([...ends].map(([file, end]) => [file, shiftOf(end, anchor)]));
  if (shifts.values().every((shift) => shift === 0)) return { activities, mentions };

  const moved = (sample: Sample) => ({ ...sample, at: sample.at + (shifts.get(sample.file) ?? 0) });
  const families = activities.families.map((family) => ({
    ...family,
    members: family.members.map((member) => {
      const shift = shifts.get(member.file) ?? 0;
      const slots = member.data.slots.map((slot) => ({ ...slot, first: slot.first + shift, last: slot.last + shift }));
      return { ...member, data: { ...member.data, slots, samples: member.data.samples.map(moved) } };
    }),
  }));
  return {
    activities: { ...activities, families },
    mentions: mentions.map((mention) => ({ ...mention, samples: mention.samples.map(moved) })),
  };
};
