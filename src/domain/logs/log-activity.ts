// How often and when each pattern of a service's logs occurs, gathered in one pass and in bounded memory.
import type { LineSelector } from "../reply/selection.ts";
import { detached } from "../text/lines.ts";
import { LINE_CHARS, shorten, uncoloured } from "./line-cleaning.ts";
import { type Family, patternFinder } from "./log-patterns.ts";
import { type DateOrder, type Stamp, stampReader } from "./log-time.ts";

/** So many lines of a pattern are kept. A pattern with no more is rare. */
export const RARE = 8;
/** The indented lines that are kept under a pattern's first line, such as its stack. */
const LINES_UNDER = 4;
/** A pattern's times are kept in so many slots. The first few hundred patterns that need more get many more. */
const SLOTS = { usual: 32, many: 2048, patternsWithMany: 300 };
const READ_CHARS = 4000;

export interface Sample {
  readonly file: number;
  readonly number: number;
  /** The line, and those under it. */
  readonly texts: Array<string>;
  /** In UTC where the log names its zone, so that logs of several zones sort rightly. */
  readonly at: number;
  readonly offset: number;
}

/** The lines of one stretch of time. */
export interface Slot {
  first: number;
  last: number;
  count: number;
}

export interface Activity {
  count: number;
  readonly samples: Array<Sample>;
  slots: Array<Slot>;
  /** The length of a slot in milliseconds. It doubles whenever there are too many. */
  width: number;
  room: number;
  /** When the stretch of the last slot starts, if that slot is still being filled. */
  from: number;
}

const inOrder = (slots: ReadonlyArray<Slot>, width: number) => {
  const joined: Array<Slot> = [];
  for (const slot of slots.toSorted((a, b) => a.first - b.first)) {
    const above = joined.at(-1);
    if (!above || Math.floor(above.first / width) !== Math.floor(slot.first / width)) joined.push({ ...slot });
    else [above.last, above.count] = [Math.max(above.last, slot.last), above.count + slot.count];
  }
  return joined;
};

/** Several activities as one, with its slots in order. */
export const together = (parts: ReadonlyArray<Activity>): Activity => {
  const width = Math.max(1000, ...parts.map((part) => part.width));
  return {
    count: parts.reduce((sum, { count }) => sum + count, 0),
    samples: parts
      .flatMap(({ samples }) => samples)
      .sort((a, b) => a.at - b.at || a.file - b.file || a.number - b.number)
      .slice(0, RARE),
    slots: inOrder(
      parts.flatMap(({ slots }) => slots),
      width,
    ),
    width,
    from: Infinity,
    room: Math.max(SLOTS.usual, ...parts.map(({ room }) => room)),
  };
};

export interface Activities {
  readonly families: ReadonlyArray<Family<Activity>>;
  /** The words that have stood in the patterns' blanks, if they were few enough to keep. */
  readonly fillers: string | undefined;
  /** For each log: its lines in the window, those of them whose pattern was one too many, and its size. */
  readonly files: ReadonlyArray<{ readonly lines: number; readonly unsorted: number; readonly bytes: number }>;
}

export type TimeTest = (stamp: Stamp) => boolean;

/** Passes on the lines in a window, without their colours. A line with no time has that of the line above. */
export const timedLines = (
  isWithin: TimeTest | undefined,
  order: DateOrder | undefined,
  onLine: (text: string, number: number, stamp: Stamp | undefined, latest: Stamp | undefined) => void,
) => {
  const stampOf = stampReader(order);
  let latest: Stamp | undefined;
  return (raw: string, number: number) => {
    const text = raw.includes("\x1b") || raw[0] === "\0" ? uncoloured(raw) : raw;
    const stamp = stampOf(text.length > READ_CHARS ? `${text.slice(0, READ_CHARS)} ${text.slice(-200)}` : text);
    latest = stamp ?? latest;
    if (!isWithin || (latest && isWithin(latest))) onLine(text, number, stamp, latest);
  };
};

/** Reads logs one after another, each through its own `file(index)`. */
export const activityReader = (isWithin: TimeTest | undefined) => {
  const finder = patternFinder({ empty: () => together([]), merged: together });
  const files: Array<Activities["files"][number]> = [];
  let withManySlots = 0;

  const mark = (activity: Activity, at: number) => {
    const slot = activity.slots[activity.slots.length - 1];
    if (slot && at >= activity.from && at < activity.from + activity.width) {
      slot.count++;
      if (at > slot.last) slot.last = at;
      else if (at < slot.first) slot.first = at;
      return;
    }
    activity.from = at - (at % activity.width);
    if (activity.slots.push({ first: at, last: at, count: 1 }) > activity.room) {
      activity.from = Infinity;
      if (activity.room === SLOTS.usual && withManySlots++ < SLOTS.patternsWithMany) activity.room = SLOTS.many;
      while (activity.slots.length > activity.room * 0.75)
        activity.slots = inOrder(activity.slots, (activity.width *= 2));
    }
  };

  return {
    file(file: number, order?: DateOrder): LineSelector<void> {
      finder.startFile(file);
      let [lines, unsorted, previous] = [0, 0, 0];
      let open: Sample | undefined;
      /** The lines above a log's first time, which take that time. */
      const early: Array<readonly [string, number]> = [];

      const count = (text: string, number: number, stamp: Stamp | undefined, { clock, offset }: Stamp) => {
        const isUnder = !stamp && (text === "" || text[0] === " " || text[0] === "\t");
        if (isUnder) return void (open && open.texts.length <= LINES_UNDER && open.texts.push(quoted(text)));
        open = undefined;
        const activity = finder.patternOf(text.length > READ_CHARS ? text.slice(0, READ_CHARS) : text, stamp)?.data;
        if (!activity) return void unsorted++;
        mark(activity, clock - offset);
        if (activity.count++ >= RARE) return;
        const sample = { file, number, texts: [quoted(text)], at: clock - offset, offset };
        if (activity.samples.push(sample) === 1) open = sample;
      };

      return {
        step: timedLines(isWithin, order, (text, number, stamp, latest) => {
          // A very long line comes in pieces, of which the first stands for it.
          if (number === previous) return;
          previous = number;
          lines++;
          if (!latest) return void (early.length < READ_CHARS ? early.push([quoted(text), number]) : unsorted++);
          if (early.length > 0) for (const [above, at] of early.splice(0)) count(above, at, undefined, latest);
          count(text, number, stamp, latest);
        }),
        finish: (bytes) => void (files[file] = { lines, unsorted, bytes }),
      };
    },
    finish: (): Activities => ({ ...finder.finish(), files }),
  };
};

export const quoted = (text: string) => detached(shorten(text, LINE_CHARS));
