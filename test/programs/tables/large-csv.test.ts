import { setTimeout } from "node:timers/promises";
import { describe, expect, it } from "vitest";
import { seeded } from "../../support/seeded.ts";
import { tableServer } from "../../support/table-server.ts";

const { ask, rows } = tableServer();
const TOKEN = `ghp_${"a1B2".repeat(9)}`;

describe("a large file, which DuckDB parses", () => {
  const ROWS = 2000;
  const block = `North;31.01.2024;10.000;${"filler ".repeat(80)}\n`.repeat(ROWS);
  const around = (middle: string, end = "") => ({
    "big.csv": `Export\n\nregion;day;n;note\n${block}${middle}${block}${end}`,
  });

  it.each<[what: string, middle: string, end: string, count: number, sum: number]>([
    ["a total and a note", "", "Summe;;40.000.000;\n\nSource: the shop\n", 0, 40e6],
    ["a total with no sign but its size", "", "Yhteensä;31.01.2024;40.000.000;x\n", 0, 40e6],
    ["empty rows and the header again", ";;;\n\nregion;day;n;note\n", "", 0, 40e6],
    ["cells unlike the sample's", "NORTH;1 Feb 2024; (0,125) ;x\n", "", 1, 39_999_999.875],
    ["a cell that changes the decimal mark", "North;31.01.2024;0.5;x\n", "", 1, 40_000.5],
    ["subtotals", "A total;;20.000.000;\n", "B total;;20.000.000;\n", 0, 40e6],
    ["another table in its middle", "\nname;born;age;note\n", "", -ROWS, 20e6],
    ["subtotals and their total", "A total;;20.000.000;\n", "B total;;20.000.000;\nAll;;40.000.000;\n", 0, 40e6],
    ["more decimals beside a placeholder", "North;31.01.2024;0,5;x\nNorth;31.01.2024;n/a;x\n", "", 2, 40_000_000.5],
  ])("is read like a small one with %s", async (_, middle, end, count, sum) => {
    expect(await rows(around(middle, end), "SELECT region, count(day), count(*), sum(n) FROM t GROUP BY 1")).toEqual([
      ["North", ROWS * 2 + count, ROWS * 2 + count, sum],
    ]);
  });

  const amounts = (cell: string, middle: string, end = "", top = "") => {
    const half = `Köln;2024-01-31;${cell};${"filler ".repeat(80)}\n`.repeat(ROWS);
    return `town;day;amount;note\n${top}${half}${middle}${half}${end}`;
  };
  it.each<[what: string, content: () => string | Uint8Array, count: number, sum: number]>([
    ["one more decimal", () => amounts("12.50", "Köln;2024-01-31;0.005;x\n"), 1, 50_000.005],
    ["not-a-number and no date", () => amounts("12.50", "Köln;epoch;nan;x\n"), 0, 50_000],
    [
      "a point among commas",
      () => amounts("10.002,50", "Köln;2024-01-31;0.5;x\n", "Summe;;40.010.000,5;\n"),
      1,
      40_010_000,
    ],
    ["rows added below its total", () => amounts("12.50", "Summe;;25000.00;\n"), 0, 50_000],
    ["a total on top", () => amounts("12.50", "", "", "All;;50000.00;\n"), 0, 50_000],
    ["a row that looks like a subtotal", () => amounts("12.50", "Köln;;2.00;\n;;;\n", "Total;;50002.00;\n"), 0, 50_002],
    ["Windows-1252", () => Buffer.from(amounts("12,50", ""), "latin1"), 0, 50_000],
    ["UTF-16", () => Buffer.from(`\ufeff${amounts("12,50", "")}`, "utf16le"), 0, 50_000],
  ])("loses nothing by haste with %s", async (_, content, count, sum) => {
    expect(await rows({ "haste.csv": content() }, "SELECT town, count(day), sum(amount) FROM t GROUP BY 1")).toEqual([
      ["Köln", ROWS * 2 + count, sum],
    ]);
  });

  it.each(["count(*)", "count(town)"])(
    "leaves a total in its middle out of %s, which needs no figure",
    async (count) => {
      const half = `Ulm;12.50;2024-01-31;${"filler ".repeat(4)}\n`.repeat(40_000);
      const files = { "counted.csv": `town;amount;day;note\n${half}Summe;500000.00;;\n${half}` };
      expect(await rows(files, `SELECT ${count} FROM t`)).toEqual([[80_000]]);
    },
  );

  it("has the right figures, whatever stands between its ends", async () => {
    const { pick, list, chance, int } = seeded(7);
    for (let round = 0; round < 8; round++) {
      const [mark, groups, hasSubtotals] = [pick([".", ","]), 2 + int(3), chance(0.4)];
      const written = (cents: number) => (cents / 100).toFixed(2).replace(".", mark);
      const lines = ["town;day;amount;note"];
      let [count, all] = [0, 0];
      for (let group = 0; group < groups; group++) {
        const start = all;
        const row = (cents = int(90_000), town = "Köln", day = "2024-01-31", note = "filler ".repeat(80)) => {
          [count, all] = [count + 1, all + cents];
          return `${town};${day};${written(cents)};${note}`;
        };
        const oddities = [
          ...["", ";;;", lines[0]!].map((line) => () => line),
          () => (count++, `Köln;2024-01-31;${pick(["n/a", "", "-"])};x`),
          () => row(7, pick(["Ulm", "", "KÖLN"])),
          () => row(7, "Köln", pick(["", "1 Feb 2024", "1850-01-01"])),
          () => row(7, "Köln", "2024-01-31", pick(['"a\nb;c"', '5" pipe', '"open'])),
          () => "\nSite B;;;",
        ];
        for (let at = 0; at < 4000 / groups; at++)
          lines.push(row(), ...(at === 500 ? list(1, () => pick(oddities)()) : []));
        if (hasSubtotals) lines.push(`Part ${group};;${written(all - start)};`);
      }
      if (chance(0.5)) lines.push(`Total;;${written(all)};`);
      const content = Buffer.from(lines.join(pick(["\n", "\r\n"])), pick(["utf8", "latin1"] as const));
      const { query } = await ask({ "any.csv": content }, { sql: "SELECT count(*) AS n, sum(amount) AS s FROM t" });
      expect(query.result, `round ${round}`).toEqual([{ n: count, s: all / 100 }]);
    }
  });

  it("answers alike before, during and after a load ahead", async () => {
    const files = { "ahead.csv": amounts("12.50", "Köln;2024-02-01;n/a;x\n") };
    for (const pause of [255, 270, 600]) {
      expect(await rows(files, "SELECT count(note) FROM t")).toEqual([[ROWS * 2 + 1]]);
      await setTimeout(pause);
    }
    const { query, uncertainties } = await ask(files, { sql: "SELECT sum(amount) AS n FROM t WHERE town = 'Köln'" });
    expect([query.result, uncertainties[0]]).toEqual([[{ n: 50_000 }], expect.stringContaining("1 not read")]);
  });

  it("has categories that sort and compute as text", async () => {
    const files = {
      "kinds.csv": `kind,note\n${["b", "é", "C", "a"]
        .map((kind) => `${kind},${"filler ".repeat(80)}\n`)
        .join("")
        .repeat(ROWS)}`,
    };
    expect((await rows(files, "SELECT kind FROM t GROUP BY 1 ORDER BY kind")).join("")).toBe("Cabé");
    for (const sql of [
      "kind, lag(kind, 1, 'z') OVER () FROM t",
      "kind AS k, lag(k, 1, 'z') OVER () FROM t",
      "kind, lag(#1, 1, 'z') OVER () FROM t",
    ])
      expect(await rows(files, `SELECT ${sql} LIMIT 1`)).toEqual([["b", "z"]]);
  });

  it("is masked far from its sample", async () => {
    expect(await rows(around(`North;31.01.2024;1;${TOKEN}\n`), "SELECT reverse(note) FROM t WHERE n = 1")).toEqual([
      ["]terces["],
    ]);
  });
});
