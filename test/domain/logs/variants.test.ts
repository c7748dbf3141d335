import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { read, recording, recordings } from "./support.ts";

const names = readdirSync(recordings).map((file) => file.replace(".log", ""));

const findingsOf = (log: string) => {
  const { outcome, shown, references } = read(log);
  return { outcome, count: shown[0]?.count, references };
};

test.each([
  ["padded by a terminal", (log: string) => log.replace(/$/gm, "   ")],
  ["stamped by GitHub", (log: string) => log.replace(/^/gm, "2025-03-01T10:00:00.1234567Z ")],
  ["stamped by Jenkins", (log: string) => log.replace(/^/gm, "[2025-03-01T10:00:00.123Z] ")],
  ["all in one colour", (log: string) => log.replace(/^.+$/gm, "\x1b[37m$&\x1b[0m")],
])("every recorded run, %s, has the same outcome, count and places", (_, vary) => {
  for (const name of names) expect(findingsOf(vary(recording(name))), name).toEqual(findingsOf(recording(name)));
});
