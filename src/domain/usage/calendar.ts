// Days and hours in the user's time zone.
import { DAY_MS, HOUR_MS } from "../time.ts";

const UNIT_MS: Record<string, number> = { m: 60_000, h: HOUR_MS, d: DAY_MS, w: 7 * DAY_MS };

export function startOfDay(at: number, daysLater = 0) {
  const date = new Date(at);
  return new Date(date.getFullYear(), date.getMonth(), date.getDate() + daysLater).getTime();
}

/** YYYY-MM-DDTHH:MM on the user's clock. */
export const localTime = (at: number) =>
  new Date(at - new Date(at).getTimezoneOffset() * 60_000).toISOString().slice(0, 16);

export const localDay = (at: number) => localTime(at).slice(0, 10);

/** The day or hour that a time is in: its label, and the times that it spans. */
export type Calendar = (at: number) => { readonly label: string; readonly start: number; readonly end: number };

export const days: Calendar = (at) => ({ label: localDay(at), start: startOfDay(at), end: startOfDay(at, 1) });

export const hours: Calendar = (at) => {
  const date = new Date(at);
  const start = at - (date.getMinutes() * 60 + date.getSeconds()) * 1000 - date.getMilliseconds();
  return { label: `${localTime(at).slice(0, 13)}:00`, start, end: start + HOUR_MS };
};

export const SINCE_FORMS = "today, yesterday, all, a span (30m, 24h, 7d, 2w), a day (2027-01-31) or an ISO 8601 time";

const SPAN = /^(\d{1,5}) ?(m(?:in(?:ute)?s?)?|h(?:ours?)?|d(?:ays?)?|w(?:eeks?)?)(?: ago)?$/;
/** Other tools take `3M` for months. */
const MONTHS_OR_MINUTES = /\d ?M\b/;
const DATE = /^(\d{4})[-/.]?(\d\d)[-/.]?(\d\d)(?:[t ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(z|[+-]\d\d:?\d\d)?)?$/;
/** A month, day or hour without its leading zero. */
const LONE_DIGIT = /(?<=^\d{4}[-/.]|^\d{4}[-/.]\d\d?[-/.]|[t ])\d(?!\d)/g;

/** The start of the period that `--since` names: 0 for all time, undefined if it is none of `SINCE_FORMS`. */
export function parseSince(text: string, now: number) {
  if (MONTHS_OR_MINUTES.test(text)) return undefined;
  const when = text.trim().toLowerCase();
  if (when === "all") return 0;
  if (when === "today" || when === "yesterday") return startOfDay(now, when === "today" ? 0 : -1);
  const [, amount, unit = ""] = SPAN.exec(when) ?? [];
  if (amount) return Math.max(0, now - Number(amount) * (UNIT_MS[unit.charAt(0)] ?? 0));
  const [, year, month, day, time = "00:00", zone = ""] = DATE.exec(when.replace(LONE_DIGIT, "0$&")) ?? [];
  // Date.parse would take 30 February for 2 March.
  if (new Date(`${year}-${month}-${day}`).getUTCDate() !== Number(day)) return undefined;
  const start = Date.parse(`${year}-${month}-${day}T${time}${zone.toUpperCase()}`);
  return Number.isNaN(start) ? undefined : Math.max(0, start);
}
