import { expect, test } from "vitest";
import { contentsReader } from "../../../src/domain/logs/baseline.ts";
import { fold, nameOf, passing, read, repeat } from "./support.ts";

const job = (run: number, install: string, ending: string) => {
  const steps = Array.from({ length: 200 }, (_, at) => `10:0${run}:00 built ${nameOf(at)} in ${at * run} ms`);
  return `Runner 4f3a9c${run}e1\n${install}\n${(run === 1 ? steps : steps.reverse()).join("\n")}\n${passing(50)}${ending}`;
};
const against = (good: string, bad: string) => read(bad, { baseline: fold(good, contentsReader("good.log")) });
const differing = ({ shown }: ReturnType<typeof read>) => shown.flatMap(({ note, text }) => (note ? text : []));
const FAILURE = "  ● parses a date\n\n    TypeError: no zone\n\nTests: 1 failed, 50 passed\n";

test("a dependency's version is all that differs, once times, ids and order are set aside", () => {
  const found = against(job(1, "+ dayjs@1.11.9", "Tests: 51 passed\n"), job(2, "+ dayjs@1.12.0", FAILURE));
  expect(differing(found)).toEqual(["+ dayjs@1.12.0", "+ dayjs@1.11.9"]);
  expect(found.text).toContain("TypeError: no zone");
});

test("of a long list of packages, only the one that changed is quoted", () => {
  const list = (version: string) =>
    `Installed ${repeat(60, (at) => `${nameOf(at)}-${at === 40 ? version : "1.0.0"}`).replaceAll("\n", " ")}`;
  const [now] = differing(against(job(1, list("2.1.0"), ""), job(2, list("3.0.0"), FAILURE)));
  expect([now?.includes("gb-3.0.0"), now!.length < 80]).toEqual([true, true]);
});

test("an error that the good run had too ranks below one that it had not", () => {
  const [usual, news] = ["Error: the cache is not reachable\n", "could not read config.yml\n"];
  const [good, bad] = [`${passing(40)}${usual}`, `${news}${passing(40)}${usual}`];
  expect(read(bad).shown[0]?.text).toContain("cache");
  expect(against(good, bad).shown[0]?.text).toContain("config.yml");
});

test("past the lines that are kept, a version is still compared, and a line that only moved is no difference", () => {
  const [moved, steps] = ["warmed the caches\n", repeat(50_100, (at) => `made ${nameOf(at)}`)];
  const found = against(`${steps}${moved}+ dayjs@1.11.9\n`, `${moved}${steps}+ dayjs@1.12.0\n${FAILURE}`);
  expect(differing(found)).toEqual(["+ dayjs@1.12.0", "+ dayjs@1.11.9"]);
  expect(found.headline).toContain("too long to compare in full");
});
