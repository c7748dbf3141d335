// The times that programs put on their log lines, and windows of them.
import { Result } from "effect";
import type { LineSelector } from "../reply/selection.ts";
import { DAY_MS } from "../time.ts";
import { uncoloured } from "./line-cleaning.ts";

export interface Stamp {
  /** What the log's own clock showed, in milliseconds, as if that clock kept UTC. */
  readonly clock: number;
  /** How far that clock is ahead of UTC, in milliseconds; 0 if the log does not say. */
  readonly offset: number;
  /** Where the time stands in its line. */
  readonly from: number;
  readonly to: number;
}

const MINUTE_MS = 60_000;
const MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(" ");
const MONTH = `(?<month>${MONTHS.join("|")})`;
const CLOCK = String.raw`(\d\d?):(\d\d):(\d\d)(?:[.,](\d{1,9}))?( [AP]M)?(Z| ?[+-]\d\d:?\d\d\b)?`;
/** A time further into a line is part of its message. */
const NEAR_START = "^(.{0,100}?)";
const TIME_KEY = `(["\\s]|^)(?:@?timestamp|time|ts|@t|asctime|datetime|date)"?[:=] ?"?`;
const ISO_DATE = String.raw`(?<year>\d{4})[-/.](?<month>\d\d)[-/.](?<day>\d\d)[T _]`;

/** A log that names no year is read as of this one. It is a leap year, so that each day exists. */
export const NO_YEAR = 1972;
const HALF_YEAR_MS = 183 * DAY_MS;

export const isYearless = (clock: number) => clock < Date.UTC(NO_YEAR + 8, 0);

/** Each has one group for what precedes the time, one for its date, and then those of `CLOCK`. */
const LAYOUTS = [
  [TIME_KEY, ISO_DATE],
  ["^([^{].{0,100}?|)(?<!\\d)", ISO_DATE],
  [NEAR_START, String.raw`\b(?<day>\d\d?)[/ -]${MONTH}[/ -](?<year>\d{4})[: ]`],
  [NEAR_START, String.raw`\b(?:[A-Z][a-z]{2} )?${MONTH} +(?<day>\d\d?),? (?:(?<year>\d{4}),? )?`],
  [NEAR_START, String.raw`\b(?<day>\d\d?)\.(?<month>\d\d?)\.(?<year>\d{4}),? `],
  [NEAR_START, String.raw`\b(?<day>\d\d?)[/-](?<month>\d\d?)[/-](?<year>\d{4}),? `],
  ["^([IWEF]?)", String.raw`(?<month>[01]\d)-?(?<day>[0-3]\d) `],
  [String.raw`^((?:\S+ +\| )?(?:\[?[A-Z]+\]? +)?\[?)`, ""],
].map(([before = "", date = ""]) => ({
  whole: new RegExp(`${before}(${date.replace(/\?<\w+>/g, "?:")})${CLOCK}`),
  date: new RegExp(date),
  /** `03/04/2027` is March in some countries and April in others. */
  isAmbiguous: date.includes(String.raw`[/-](?<month>\d\d?)[/-](?<year>`),
}));

/** Seconds since 1970, or a smaller unit. */
const EPOCH = new RegExp(String.raw`(?:${TIME_KEY}|^\[?)(1\d{9})\.?(\d*)\b`);

const offsetOf = (zone: string | undefined) => {
  if (zone === undefined || zone === "Z") return 0;
  const minutes = Number(zone.trim().slice(1, 3)) * 60 + Number(zone.slice(-2));
  return (zone.includes("-") ? -minutes : minutes) * MINUTE_MS;
};

const millisecondsOf = (fraction: string | undefined) => (fraction ? Number(fraction.slice(0, 3).padEnd(3, "0")) : 0);

/** How a line spelled its time up to the seconds, how many digits its fraction had, and what came after. */
interface Minute {
  readonly text: string;
  readonly start: number;
  readonly digits: number;
  readonly zone: string;
  readonly stamp: Stamp;
}

/** The number that some digits spell, or NaN. */
const numberAt = (line: string, from: number, digits: number) => {
  let number = 0;
  for (let at = from; at < from + digits; at++) {
    const digit = line.charCodeAt(at) - 48;
    number = digit >= 0 && digit <= 9 ? number * 10 + digit : NaN;
  }
  return number;
};

/** What may be more of a time: a fraction, a zone or a half of the day. */
const GOES_ON = /[\dZ]|[.,]\d| ?[+-]\d| [AP]M/y;

/** In a large log most lines are of the same minute as the one above, which takes no pattern to see. */
const inSameMinute = ({ text, start, digits, zone, stamp }: Minute, line: string): Stamp | undefined => {
  const { from, to, offset } = stamp;
  if (line.indexOf(text, from) !== from || (zone !== "" && line.indexOf(zone, to - zone.length) !== to - zone.length))
    return undefined;
  const seconds = from + text.length;
  const fraction = numberAt(line, seconds + 3, digits);
  const milliseconds = digits === 3 ? fraction : Math.floor(fraction * 10 ** (3 - digits));
  const clock = start + numberAt(line, seconds, 2) * 1000 + milliseconds;
  const hasFraction = digits === 0 || line[seconds + 2] === "." || line[seconds + 2] === ",";
  GOES_ON.lastIndex = to;
  return Number.isNaN(clock) || !hasFraction || GOES_ON.test(line) ? undefined : { clock, offset, from, to };
};

/** Whether a log writes `03/04/2027` with its day or its month first, or leaves that open. */
export type DateOrder = "day" | "month" | "open";

const AMBIGUOUS_DATE = /^.{0,100}?\b(\d\d?)[/-](\d\d?)[/-]\d{4},? \d\d?:\d\d:\d\d/m;

export const hasAmbiguousDates = (head: string) => AMBIGUOUS_DATE.test(uncoloured(head));

/** The day is the number that goes past 12, or else the one that takes more values. */
export const dateOrderFinder = (): LineSelector<DateOrder> => {
  const [firsts, seconds] = [new Set<number>(), new Set<number>()];
  const evidenceOf = (numbers: ReadonlySet<number>) => numbers.size + (Math.max(...numbers) > 12 ? 100 : 0);
  return {
    step(line) {
      const [, first, second] = AMBIGUOUS_DATE.exec(uncoloured(line.slice(0, 200))) ?? [];
      if (first === undefined) return;
      firsts.add(Number(first));
      seconds.add(Number(second));
    },
    finish() {
      const lead = evidenceOf(firsts) - evidenceOf(seconds);
      return lead > 0 ? "day" : lead < 0 || firsts.symmetricDifference(seconds).size === 0 ? "month" : "open";
    },
  };
};

/** Reads the time of each line of one log. It tries the layout of the last line first, and works each date out once. */
export const stampReader = (order?: DateOrder) => {
  let minute: Minute | undefined;
  let assumedYear = NO_YEAR;
  let usual = LAYOUTS[0];
  let [lastDate, midnight, lastClock, isDayFirst] = ["", 0, 0, order === "day"];

  const dayOf = (layout: (typeof LAYOUTS)[number], text: string) => {
    const { year, month = "", day = "" } = layout.date.exec(text)?.groups ?? {};
    isDayFirst ||= layout.isAmbiguous && Number(day) > 12;
    if (layout.isAmbiguous && !isDayFirst) return Date.UTC(Number(year), Number(day) - 1, Number(month));
    const index = MONTHS.includes(month) ? MONTHS.indexOf(month) : Number(month) - 1;
    // A date with no year that jumps far back has passed New Year.
    if (!year && isYearless(midnight) && midnight - Date.UTC(assumedYear, index, Number(day)) > HALF_YEAR_MS)
      assumedYear++;
    return Date.UTC(Number(year ?? assumedYear), index, Number(day));
  };

  const readAs = (layout: (typeof LAYOUTS)[number] | undefined, line: string): Stamp | undefined => {
    const match = layout?.whole.exec(line);
    if (!layout || !match) return undefined;
    const date = match[2] ?? "";
    if (date !== lastDate && date !== "") [lastDate, midnight] = [date, dayOf(layout, date)];
    const hour = match[7] ? (Number(match[3]) % 12) + (match[7] === " PM" ? 12 : 0) : Number(match[3]);
    const sinceMidnight = (hour * 60 + Number(match[4])) * MINUTE_MS + Number(match[5]) * 1000;
    // A clock with no date that jumps far back has passed midnight.
    if (date === "" && lastClock - (midnight + sinceMidnight) > DAY_MS / 2) midnight += DAY_MS;
    lastClock = midnight + sinceMidnight + millisecondsOf(match[6]);
    usual = layout;
    const [from, to] = [match.index + (match[1]?.length ?? 0), match.index + match[0].length];
    const stamp = { clock: lastClock, offset: offsetOf(match[8]), from, to };
    const [digits, zone] = [match[6]?.length ?? 0, (match[7] ?? "") + (match[8] ?? "")];
    const seconds = to - zone.length - (digits > 0 ? digits + 1 : 0) - 2;
    const start = midnight + sinceMidnight - Number(match[5]) * 1000;
    minute = { text: line.slice(from, seconds), start, digits, zone, stamp };
    return stamp;
  };

  const readEpoch = (line: string): Stamp | undefined => {
    const match = EPOCH.exec(line);
    if (!match) return undefined;
    usual = undefined;
    const [from, to] = [match.index + (match[1]?.length ?? 0), match.index + match[0].length];
    return { clock: Number(match[2]) * 1000 + millisecondsOf(match[3]), offset: 0, from, to };
  };

  return (line: string) => {
    let stamp = (minute && inSameMinute(minute, line)) ?? readAs(usual, line) ?? readEpoch(line);
    if (stamp || !/\d:\d\d:\d\d/.test(line)) return stamp;
    for (const layout of LAYOUTS) stamp ??= readAs(layout, line);
    return stamp;
  };
};

/** `2027-01-04 09:40:00.000`. A time with no date is in the first days of 1970. */
export const clockText = (clock: number) => new Date(clock).toISOString().slice(0, -1).replace("T", " ");

/** The ends of a window as a caller gives them. */
export interface Window {
  readonly since?: string | undefined;
  readonly until?: string | undefined;
}

const BOUND =
  /^(?:(\d{4})-(\d\d)-(\d\d)(?:[T ]|$))?(?:([01]?\d|2[0-3]):([0-5]\d)(?::([0-5]\d)(?:[.,](\d+))?)? ?(Z|[+-]\d\d:?\d\d)?)?$/;

/** One end of a window. `place` puts a line's time on the same scale, and `unit` is the last unit that it names. */
const boundOf = (text: string) => {
  const [whole, year, month, day, hour, minute, second, fraction, zone] = BOUND.exec(text.trim()) ?? [];
  const midnight = year ? Date.parse(`${year}-${month}-${day}`) : 0;
  if (!whole || (year && new Date(midnight).getUTCDate() !== Number(day))) return undefined;
  const time = (Number(hour ?? 0) * 60 + Number(minute ?? 0)) * MINUTE_MS + Number(second ?? 0) * 1000;
  const inNearestYear = (clock: number) =>
    [0, -1, 1]
      .map((years) => new Date(clock).setUTCFullYear(Number(year) + years))
      .find((moved) => Math.abs(moved - midnight) <= HALF_YEAR_MS) ?? clock;
  const place = ({ clock, offset }: Stamp) => {
    const shown = zone ? clock - offset + offsetOf(zone) : clock;
    if (!year) return ((shown % DAY_MS) + DAY_MS) % DAY_MS;
    if (clock < Date.UTC(NO_YEAR, 0)) return midnight + (shown % DAY_MS);
    return isYearless(clock) ? inNearestYear(shown) : shown;
  };
  const unit = fraction ? 1 : second ? 1000 : hour ? MINUTE_MS : DAY_MS;
  return { at: midnight + time + millisecondsOf(fraction), unit, place, isDaily: !year };
};

/** Whether a time is in a window. Both ends are in it whole: `until: "09:45"` includes 09:45:59. */
export const windowTest = ({ since, until }: Window): Result.Result<(stamp: Stamp) => boolean, string> => {
  const [from, to] = [since, until].map((text) => (text === undefined ? undefined : boundOf(text)));
  const unread = since !== undefined && !from ? since : until !== undefined && !to ? until : undefined;
  if (unread !== undefined)
    return Result.fail(`"${unread.slice(0, 60)}" is not a time. Write 09:40, 09:40:15 or 2027-01-04T09:40:15Z.`);
  const isAfter = (stamp: Stamp) => !from || from.place(stamp) >= from.at;
  const isBefore = (stamp: Stamp) => !to || to.place(stamp) < to.at + to.unit;
  if (!from || !to || from.isDaily !== to.isDaily || from.at < to.at + to.unit)
    return Result.succeed((stamp) => isAfter(stamp) && isBefore(stamp));
  return from.isDaily
    ? Result.succeed((stamp) => isAfter(stamp) || isBefore(stamp))
    : Result.fail(`until (${until}) is before since (${since}).`);
};
