import { appendFileSync, mkdirSync, readdirSync, renameSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { Clock, Effect } from "effect";
import type { CallRecord } from "../../domain/routing/records.ts";
import { DAY_MS } from "../../domain/time.ts";
import { Settings } from "../../services/settings.ts";
import { StoreError } from "../../services/store.ts";
import { writeBehind } from "./write-behind.ts";

const ROTATED = /^bridge\.log\.(\d+)$/;
/** With the live file, four of a quarter of the limit each. */
const ROTATED_FILES = 3;

/** bridge.log: a JSON line for each call, with no content. */
export const makeMetadataLog = Effect.gen(function* () {
  const { data_dir, log } = yield* Settings;
  const file = join(data_dir, "bridge.log");
  const rotateAt = (log.max_size_mb * 2 ** 20) / (ROTATED_FILES + 1);
  let tidied = false;

  const tidy = (now: number) => {
    const newestFirst = readdirSync(data_dir)
      .filter((name) => ROTATED.test(name))
      .sort()
      .reverse();
    for (const [place, name] of newestFirst.entries()) {
      const age = now - Number(ROTATED.exec(name)?.[1]);
      if (place >= ROTATED_FILES || age > log.retention_days * DAY_MS) rmSync(join(data_dir, name), { force: true });
    }
    tidied = true;
  };

  const append = (calls: ReadonlyArray<CallRecord>, now: number) => {
    const stats = statSync(file, { throwIfNoEntry: false });
    if (!stats) mkdirSync(data_dir, { recursive: true, mode: 0o700 });
    const isOld = stats && stats.birthtimeMs > 0 && now - stats.birthtimeMs > log.retention_days * DAY_MS && !tidied;
    const rotates = stats && (stats.size >= rotateAt || isOld);
    if (rotates) renameSync(file, `${file}.${Math.floor(stats.mtimeMs)}`);
    if (rotates || !tidied) tidy(now);
    const lines = calls.map((call) => `${JSON.stringify({ ...call, at: new Date(call.at) })}\n`);
    appendFileSync(file, lines.join(""), { mode: 0o600 });
  };

  const writer = yield* writeBehind((calls: ReadonlyArray<CallRecord>) =>
    Effect.flatMap(Clock.currentTimeMillis, (now) =>
      Effect.try({
        try: () => append(calls, now),
        catch: (cause) => new StoreError({ message: `Cannot write bridge.log: ${(cause as Error).message}`, cause }),
      }),
    ),
  );
  return writer.add;
});
