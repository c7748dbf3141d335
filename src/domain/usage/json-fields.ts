// The allow-list: only what passes one of these reaches the database.

/** Far above any context window, and low enough for sums to stay exact. */
const MAX_COUNT = 1e10;
const MAX_TIME = Date.UTC(9999, 0);
const NAME = /^[^\p{C}]{1,200}$/u;

/** A token count, given as a number or as digits. */
export function asCount(value: unknown) {
  const count = typeof value === "bigint" || (typeof value === "string" && value !== "") ? Number(value) : value;
  return typeof count === "number" && Number.isInteger(count) && count >= 0 && count <= MAX_COUNT ? count : null;
}

/** A model name or a correlation id. */
export const asName = (value: unknown) => (typeof value === "string" && NAME.test(value) ? value : null);

/** Epoch milliseconds, given as such or in ISO 8601. */
export function asTime(value: unknown) {
  const time = typeof value === "string" ? Date.parse(value) : value;
  return typeof time === "number" && time > 0 && time < MAX_TIME ? time : null;
}

/** A property of something that may not be an object. */
export const field = (value: unknown, key: string): unknown =>
  typeof value === "object" && value !== null ? (value as Record<string, unknown>)[key] : undefined;
