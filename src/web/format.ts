// A web view can report the locale "C", which Intl refuses; the page's words are English in any case.
const LOCALE = "en-US";

const whole = new Intl.NumberFormat(LOCALE, { maximumFractionDigits: 0 });
const brief = new Intl.NumberFormat(LOCALE, { maximumSignificantDigits: 3 });
const compact = new Intl.NumberFormat(LOCALE, { notation: "compact", maximumSignificantDigits: 3 });
const dayOfYear = new Intl.DateTimeFormat(LOCALE, { month: "short", day: "numeric" });
const moment = new Intl.DateTimeFormat(LOCALE, { dateStyle: "medium", timeStyle: "medium" });

export type Format = (value: number) => string;

export const count: Format = (value) => whole.format(value);

/** For where there is little room. */
export const rounded: Format = (value) => (value < 10_000 ? whole : compact).format(value);

export const counted = (value: number, noun: string) => `${count(value)} ${noun}${value === 1 ? "" : "s"}`;

const BYTE_UNITS = ["B", "kB", "MB", "GB", "TB"];

export const bytes: Format = (value) => {
  const size = Number(value.toPrecision(3));
  const power = Math.max(
    0,
    BYTE_UNITS.findLastIndex((_, index) => Math.abs(size) >= 1000 ** index),
  );
  return `${brief.format(size / 1000 ** power)} ${BYTE_UNITS[power]}`;
};

export const gibibytes: Format = (value) => `${brief.format(value)} GiB`;

export const duration: Format = (ms) => {
  if (ms < 999.5) return `${whole.format(ms)} ms`;
  if (ms < 59_950) return `${(ms / 1000).toFixed(1)} s`;
  const seconds = Math.round(ms / 1000);
  return `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
};

export const speed: Format = (tokensPerSecond) =>
  `${tokensPerSecond < 100 ? tokensPerSecond.toFixed(1) : whole.format(tokensPerSecond)} tok/s`;

export const day = (date: Date) => dayOfYear.format(date);

export const dateAndTime = (at: number) => moment.format(at);

export function ago(at: number, now: number) {
  const minutes = Math.floor((now - at) / 60_000);
  if (minutes < 1) return "just now";
  if (minutes < 60) return `${minutes} min ago`;
  return minutes < 24 * 60 ? `${Math.floor(minutes / 60)} h ago` : day(new Date(at));
}

/** A code such as `attempt_limit`, as words. */
export const words = (code: string) =>
  code.charAt(0).toUpperCase() + code.slice(1).replaceAll("_", " ").replace("json", "JSON");
