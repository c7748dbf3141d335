import type { Config } from "./config/config.ts";
import { DAY_MS } from "./time.ts";

export interface CachedFile {
  readonly shelf: string;
  readonly path: string;
  readonly bytes: number;
  readonly usedAt: number;
  /** Read at least once since it was written. */
  readonly reused: boolean;
}

type Rules = Config["cache"];

export const limitBytes = (rules: Rules) => Math.round(rules.max_size_gb * 2 ** 30);

export const totalBytes = (files: ReadonlyArray<CachedFile>) => files.reduce((sum, { bytes }) => sum + bytes, 0);

/** A reply can be expanded for a day. A persistent answer never expires. */
export const isExpired = ({ shelf, usedAt }: Pick<CachedFile, "shelf" | "usedAt">, rules: Rules, now: number) =>
  shelf !== "kept" && now - usedAt > (shelf === "replies" ? 1 : rules.ttl_days) * DAY_MS;

/** What a cleanup removes: the expired; then, from the threshold down to the target, the never reused and the least recent. */
export const evictions = (files: ReadonlyArray<CachedFile>, rules: Rules, now: number) => {
  const expired = files.filter((file) => isExpired(file, rules, now));
  let size = totalBytes(files) - totalBytes(expired);
  if (size < (limitBytes(rules) * rules.cleanup_threshold_percent) / 100) return expired;

  const target = (limitBytes(rules) * rules.target_usage_percent) / 100;
  const surplus = files
    .filter((file) => file.shelf !== "kept" && !isExpired(file, rules, now))
    .toSorted((a, b) => Number(a.reused) - Number(b.reused) || a.usedAt - b.usedAt)
    .filter((file) => size > target && (size -= file.bytes) >= 0);
  return [...expired, ...surplus];
};
