import { Result } from "effect";
import { expect, test } from "vitest";
import { logRows } from "../../../src/domain/logs/log-rows.ts";
import { clockText, dateOrderFinder, stampReader, windowTest } from "../../../src/domain/logs/log-time.ts";
import { seeded, soupOf } from "../../support/seeded.ts";
import { fold } from "./support.ts";

/** Each takes the parts of an ISO time and the month's name. */
const SPELLINGS = [
  "Y-M-DTh:m:s.fZ",
  "Y-M-D h:m:s,f",
  "[Y/M/D h:m:s.f]",
  '{"ts":"Y-M-DTh:m:s.f+00:00"}',
  "::1 - - [D/N/Y:h:m:s.f +0000]",
  "N D, Y h:m:s.f",
  "D.M.Y h:m:s.f",
  "D/M/Y h:m:s.f",
  "M/D/Y h:m:s.f",
  "D-M-Y h:m:s.f",
];

function spelled(spelling: string, clock: number) {
  const parts = [...clockText(clock).split(/\D/), new Date(clock).toUTCString().slice(8, 11)];
  return spelling.replace(/ts|[YMDhmsfN]/g, (mark) => parts["YMDhmsfN".indexOf(mark)] ?? mark);
}

test("the times of any log of several days come back as they were, however it spells them", () => {
  const { int, pick } = seeded(1);
  for (let round = 0; round < 300; round++) {
    let clock = Date.UTC(2026, int(12), 1 + int(28), int(24));
    const clocks = Array.from(
      { length: 30 },
      (_, at) => (clock += at % 10 === 9 ? 86_400_000 : int(pick([9, 90_000]))),
    );
    const spelling = pick(SPELLINGS);
    const log = clocks.map((each) => `${spelled(spelling, each)} INFO up`).join("\n");
    const times: unknown[] = [];
    fold(
      log,
      logRows(({ time }) => times.push(time), fold(log, dateOrderFinder())),
    );
    expect(times, log).toEqual(clocks.map(clockText));
  }
});

test.each([
  ["03/04/2027", "open"],
  ["04/04/2027", "month"],
  ["03/14/2027", "month"],
  ["14/03/2027", "day"],
])("the order of a log of %s alone is %s", (date, order) =>
  expect(fold(`${date} 09:00:00 up`, dateOrderFinder())).toBe(order),
);

test("a line's time does not depend on the line above it", () => {
  const random = seeded(2);
  const endings = ["", ".5", ".250", ",250999", "Z", "+02:00", " +0200", "-0330", " PM", " AM", ":", " up", "7"];
  const stampOf = stampReader();
  for (let round = 0; round < 5000; round++) {
    const line = `2027-01-04 09:40:${random.pick(["07", "59"])}${soupOf(random, 2, endings)}`;
    expect(stampOf(line), line).toEqual(stampReader()(line));
  }
});

const PIECES =
  "2027-01-04|2027-02-31|0000-00-00|99/99/9999|Feb 31|T| | |09:40|24:00|:61|:15|.9|Z|+99:99|1799055615".split("|");

test("any line has a time that can be written, or none", () => {
  const [random, stampOf] = [seeded(3), stampReader()];
  for (let round = 0; round < 5000; round++) {
    const line = soupOf(random, 6, PIECES);
    const { clock = 0, from = 0, to = 0 } = stampOf(line) ?? {};
    expect([clockText(clock) !== "", from <= to && to <= line.length], line).toEqual([true, true]);
  }
});

test("any text is refused as the end of a window, or names a time that its own window holds", () => {
  const random = seeded(4);
  for (let round = 0; round < 5000; round++) {
    const text = soupOf(random, 4, PIECES);
    const [test, stamp] = [windowTest({ since: text, until: text }), stampReader()(text.trim())];
    if (Result.isFailure(test)) expect(test.failure).toContain("is not a time");
    else expect([text.includes("02-31"), !stamp || test.success(stamp)], text).toEqual([false, true]);
  }
});
