import { afterAll, beforeAll, expect, it } from "vitest";
import { filler, finder } from "../../support/discovery.ts";
import { scratch } from "../../support/scratch.ts";

const repeated = (count: number, line: (at: number) => string) =>
  Array.from({ length: count }, (_, at) => line(at)).join("");
const steps = (count: number) => repeated(count, (at) => `  const step${at} = weigh(input.part${at}, ${at});\n`);

const files = {
  ...filler(30),
  "lib/meter.js":
    "class Meter {\n  tick() {\n    return readDial(1);\n  }\n}\n\nfunction readDial(at) {\n  return at > 1 ? new Meter() : at;\n}\n",
  "lib/payroll.js": `function payWages(input) {\n${steps(40)}  if (input.late) {\n    addBonus(input);\n  }\n}\n`,
  "lib/tariff.js": `function computeHarbourTariff(input) {\n${steps(88)}}\n`,
  "lib/label.js":
    "function cleanLabel(label) {\n  return isReserved(label) ? false : label;\n}\n\nclass Shelf {\n  size() {\n    return 1;\n  }\n}\n",
  "lib/reserved.js": "const LONGEST_PAUSE = 300;\n\nfunction isReserved(label) {\n  return label === 'inbox';\n}\n",
  "lib/store.js": `const {\n  cleanLabel,\n} = require("./label");\n\nfunction store(input) {\n${steps(300)}  const label = cleanLabel(input.label);\n  audit();\n  if (!label) {\n    return "refused";\n  }\n${steps(40)}}\n`,
  "lib/tall.js": "class TallShelf extends Shelf {\n  height() {\n    return 220;\n  }\n}\n",
  "lib/wire.js": `function settle(input) {\n  const firstOf = (list) => {\n    return list.at(0);\n  };\n${steps(300)}  if (input.busy) {\n    input.code = "EBUSYBOX";\n    input.wait = Math.min(firstOf(input.hints), LONGEST_PAUSE);\n  }\n}\n`,
  ...Object.fromEntries(
    [1, 2, 3, 4, 5, 6].map((at) => [
      `lib/retry${at}.js`,
      `function retryFailedDownload${at}(input) {\n  // Retries a failed download.\n${steps(25)}}\n`,
    ]),
  ),
  "lib/voucher.js": `${repeated(3, (at) => `function redeemVoucher${at}(voucher) {\n  return voucher.redeem(${at});\n}\n\n`)}${repeated(8, (at) => `/** ${"Says much. ".repeat(60)}*/\nfunction other${at}() {\n  return ${at};\n}\n\n`)}`,
  "lib/crane.js": `class Crane {\n${repeated(12, (at) => `  lift${at}(input) {\n${steps(20).replaceAll("  const", "    const")}  }\n`)}}\n`,
  "lib/dock.js": `function unload(input) {\n  try {\n    const crane = new Crane();\n${steps(40).replaceAll("  const", "    const")}  } catch (jammed) {\n    retreat();\n  }\n}\n`,
  "lib/berth.js": `function assignMooringBerth(input) {\n  return input.mooring ?? input.berth;\n}\n\nfunction amend(input) {\n${steps(400)}  input.SKIPDAY = [];\n}\n`,
  ...Object.fromEntries([1, 2].map((at) => [`lib/days${at}.js`, repeated(10, (day) => `mark(SKIPDAY, ${day});\n`)])),
  "lib/ferry.js": `class Ferry {\n  cancelCrossing(input) {\n${steps(12)}    this.refundAll(input);\n  }\n\n  refundAll(input) {\n${steps(30).replaceAll("step", "refund")}  }\n}\n`,
  ...Object.fromEntries(
    Array.from("abcdefghij", (name) => [
      `vaults/${name}.js`,
      `class Vault_${name} {\n  lockAway(coin) {\n    return this.drawer_${name}.push(coin);\n  }\n}\n`,
    ]),
  ),
  "vaults/teller.js":
    "class Teller {\n  takeDeposit(coin) {\n    return this.lockAway(coin);\n  }\n\n  lockAway(coin) {\n    return this.vault.lockAway(polish(coin));\n  }\n}\n",
  "depot/settings.py": "class Settings:\n    stack_height_limit: int = 12\n",
  "depot/errors.py":
    "class DepotError(Exception):\n    def describe(self):\n        return str(self)\n\n\nclass StackTooHighError(DepotError):\n    pass\n",
  "depot/belt.py": 'class CrateBelt:\n    empty = Crate("")\n\n    def advance(self):\n        return self.empty\n',
  "depot/yard.py": `class Yard:\n    def __init__(self):\n        self.spare_time = 45\n\n    def stack_crates(self, crates):\n        if len(crates) > self.settings.stack_height_limit:\n            raise StackTooHighError("refused: too high")\n\n    def drain_belt(self, belt):\n        while belt.advance():\n            wait(self.spare_time)\n`,
  "depot/fees.py":
    "def weigh_crate(crate):\n    return crate.mass\n\n\ndef _charge_for(crate):\n    return weigh_crate(crate) * 2\n\n\ndef invoice(order):\n    return _charge_for(order.crate)\n",
  "docs/fees.md": "# weigh_crate\n\nCall weigh_crate(crate) first.\n",
  "mail/limits.go":
    "package mail\n\nconst (\n\tleastConfidence = 85\n)\n\nvar usual = Reader{\n\tleastRunes: 100,\n}\n",
  "mail/guess.go":
    'package mail\n\nimport (\n\t"encoding/base85"\n)\n\nconst (\n\tmostGuesses = 3\n)\n\nfunc (p *Part) guessCharset() {\n\tp.left = mostGuesses\n\tif p.score < leastConfidence || p.size < p.reader.leastRunes {\n\t\tbase85.Decode(p)\n\t}\n}\n',
  "zip/directory.rb":
    "class Directory\n  END_SIGNATURE = 0x06054b50\n\n  def write_end(io)\n    io << END_SIGNATURE\n  end\nend\n",
  "java/Pump.java":
    "class Pump {\n  private static final int MAX_STROKES = 7;\n\n  void primePump() {\n    stroke(MAX_STROKES);\n  }\n}\n",
  "rust/gauge.rs":
    "struct Gauge;\n\nimpl Gauge {\n    fn fresh() -> Self {\n        Gauge\n    }\n}\n\nfn fit() {\n    Gauge::fresh();\n}\n\nfn fill() {\n    Tank::fresh();\n}\n",
  "rust/valve.rs":
    "fn shut_valve() {\n    drop(handle);\n}\n\nimpl Hose {\n    fn drop(&self) {\n        leak();\n    }\n}\n\n#[cfg(test)]\nmod tests {\n    fn shuts_the_valve_twice() {\n        shut_valve();\n    }\n}\n",
  "mail/box.go":
    'package mail\n\nfunc (b *Box) Seal() error {\n\treturn errors.New("sealed")\n}\n\nfunc New() *Box {\n\treturn &Box{}\n}\n',
  "java/Well.java": "class Well {\n  boolean isDry() {\n    return drawn > config.getMostBuckets();\n  }\n}\n",
  "c/reader.c":
    "int read_lines(void)\n{\n    int count = 0;\n#if STRICT\n#define LONGEST 80\n#endif\n    refuse_overlong(count);\n    return count;\n}\n",
  "lib/oven.js":
    'import { usualHeat as ovenHeat } from "./heat.js";\n\nfunction preheatOven() {\n  return ovenHeat;\n}\n',
  "lib/heat.js": "export const usualHeat = 180;\n",
  "zip/keys.rb": `module Keys\n  RESERVED = %i[\n${repeated(12, (at) => `    key_${at}\n`)}  ]\n\n  def reserved_key?(key)\n    RESERVED.include?(key)\n  end\nend\n`,
  "depot/fees.pyi": "def weigh_crate(crate: Crate) -> int: ...\n",
  "lib/schedule.js": `function parseSchedule(input) {\n${steps(200)}}\n\n${repeated(9, (at) => `function spare${at}() {\n  return ${at};\n}\n\n`)}function nthOf(text) {\n  return text.split("#");\n}\n`,
};

const box = scratch({ files });
let server: Awaited<ReturnType<typeof finder>>;
const look = (input: object) => server.call("find_relevant_context", { max_bytes: 8000, use_model: false, ...input });
const quoted = async (input: object) => (await look(input)).evidence.map(({ text }) => text).join("\n");

beforeAll(async () => {
  server = await finder(box);
});
afterAll(box.close);

it("gives a use in a long function with what is done with its result, then the definition's helper", async () => {
  expect(await quoted({ symbols: ["cleanLabel"] })).toMatch(
    /cleanLabel\(input.label\)[^]*if \(!label\) \{\n +return "refused"[^]*label === 'inbox'/,
  );
});

it("does not count a require of several lines as a use", async () => {
  expect((await look({ symbols: ["cleanLabel"] })).symbols).toMatchObject([{ uses: 1 }]);
});

it("gives the uses of a type that is too large to quote, each with its function and what its try catches", async () => {
  expect(await quoted({ symbols: ["Crane"] })).toMatch(/function unload[^]*new Crane\(\)[^]*catch \(jammed\)/);
});

it("quotes a term where the best file has it, though it is common elsewhere", async () => {
  const terms = ["assignMooringBerth", "SKIPDAY"];
  expect(await quoted({ task: "assign a mooring berth", terms })).toContain("input.SKIPDAY = []");
});

it("gives a long helper that the definition calls in its own file", async () => {
  expect(await quoted({ symbols: ["cancelCrossing"], max_bytes: 12_000 })).toContain("const refund29");
});

it("quotes a few of very many namesakes, first the one beside the other symbol, and names the rest", async () => {
  const { evidence } = await look({ symbols: ["takeDeposit", "lockAway"] });
  const definitions = evidence.filter(({ symbol }) => symbol?.endsWith(".lockAway"));
  expect(definitions[0]).toMatchObject({ symbol: "Teller.lockAway", note: "definition" });
  expect(definitions.filter(({ note }) => note === "definition")).toHaveLength(3);
  expect(definitions.filter(({ note }) => note === "same name")).toHaveLength(8);
});

it("traces only a few of many namesakes", async () => {
  const { evidence } = await look({ symbols: ["takeDeposit", "lockAway"], trace: true });
  const hops = evidence.filter(({ symbol, note }) => symbol?.endsWith(".lockAway") && note?.startsWith("hop"));
  expect(hops[0].symbol).toBe("Teller.lockAway");
  expect(hops.length).toBeLessThanOrEqual(4);
});

it("adds no helpers to a list of callers", async () => {
  const text = await quoted({ task: "callers of cleanLabel", symbols: ["cleanLabel"] });
  expect(text).toContain("cleanLabel(input.label)");
  expect(text).not.toContain("label === 'inbox'");
});

it("gives a subclass whole", async () => {
  expect(await quoted({ symbols: ["Shelf"] })).toContain(files["lib/tall.js"].trimEnd());
});

it("quotes the block of a rare term, with its local helper and another file's constant", async () => {
  const text = await quoted({ task: "retry a failed download", terms: ["ebusybox"] });
  expect(text).toMatch(/if \(input.busy\) \{\n.*EBUSYBOX.*\n.*input.wait/);
  expect(text).toContain("return list.at(0)");
  expect(text).toContain("const LONGEST_PAUSE = 300");
});

it("quotes the code that looks for a sign of the task", async () => {
  expect(await quoted({ task: "parse schedule 5#L" })).toContain('text.split("#")');
});

it("quotes all the code of a small file that has the best matches", async () => {
  const text = await quoted({ task: "redeem a voucher" });
  expect(text.match(/function other\d/g)).toHaveLength(8);
  expect(text).not.toContain("Says much");
});

it("quotes no line twice when the symbols use each other", async () => {
  const lines = (await quoted({ symbols: ["Meter", "readDial", "tick"] })).split("\n");
  expect(lines.filter((line) => line.includes("readDial(1)"))).toHaveLength(1);
  expect(lines.filter((line) => line.includes("new Meter()"))).toHaveLength(1);
});

it("gives a use in a long function its block, though the whole would fit", async () => {
  const text = await quoted({ symbols: ["addBonus"] });
  expect(text).toContain("if (input.late) {\n    addBonus(input);");
  expect(text).not.toContain("step20");
});

it("quotes all of the best function when it fits in two thirds of the reply", async () => {
  const text = await quoted({ task: "compute the harbour tariff", terms: ["retry", "download"], max_bytes: 9000 });
  expect(text.match(/const step(?:4[1-9]|[5-8]\d) /g)).toHaveLength(47);
});

it("does not fill a large reply with far weaker matches", async () => {
  const text = await quoted({ task: "compute harbour tariff download", max_bytes: 11_000 });
  expect(text).toContain("computeHarbourTariff");
  expect(text.length).toBeLessThan(7000);
});

it("gives the default of a setting that the best function reads, and the error that it raises", async () => {
  const text = await quoted({ task: "refuse to stack crates too high" });
  expect(text).toContain("stack_height_limit: int = 12");
  expect(text).toContain("class StackTooHighError(DepotError)");
});

it("gives where a field is set, and a method of the object that a name resembles", async () => {
  const text = await quoted({ symbols: ["drain_belt"] });
  expect(text).toContain("self.spare_time = 45");
  expect(text).toMatch(/def advance\(self\):\n +return self.empty/);
  expect(text).toContain('empty = Crate("")');
});

it("does not take a local variable for another file's function", async () => {
  expect(await quoted({ symbols: ["computeHarbourTariff"], max_bytes: 15_000 })).not.toContain("export function step");
});

it("gives the caller of a function that uses the symbol", async () => {
  expect(await quoted({ symbols: ["weigh_crate"] })).toContain("return _charge_for(order.crate)");
});

it("adds the task's best match to a symbol's reply, but not for a task that only asks for its uses", async () => {
  const notes = async (task: string) =>
    (await look({ symbols: ["Shelf"], task })).evidence.filter(({ note }) => note === "matches the task");
  expect(await notes("when is a crate refused because the stack is too high")).toContainEqual(
    expect.objectContaining({ symbol: "Yard.stack_crates" }),
  );
  expect(await notes("all callers")).toEqual([]);
});

it("adds a match of the task that takes more than half of the reply", async () => {
  const text = await quoted({ symbols: ["Shelf"], terms: ["harbour", "tariff"], max_bytes: 9000 });
  expect(text).toContain("step87");
});

it("leads a trace through the function that has a term, not the file that defines it", async () => {
  const { evidence } = await look({ task: "stacking too high", terms: ["StackTooHighError"], trace: true });
  expect(evidence.find(({ symbol }) => symbol === "Yard.stack_crates").note).toMatch(/^hop/);
});

it("says that every use of a rare term is quoted only when it is", async () => {
  const { raw, close } = await box.connect({ env: { LAB_REPLY_FORMAT: "text" } });
  const ask = (term: string) =>
    raw("find_relevant_context", { symbols: ["Shelf"], terms: [term], use_model: false, max_bytes: 8000 });
  const reply = await ask("stack_height_limit");
  expect(reply).toContain("Every use of stack_height_limit in source is quoted");
  expect(reply.match(/^\d+ .*stack_height_limit/gm)).toHaveLength(2);
  expect(await ask("input")).not.toContain("Every use");
  await close();
});

it("does not count a document's mention as a use, though it has the name as a heading", async () => {
  expect((await look({ symbols: ["weigh_crate"] })).symbols).toMatchObject([{ uses: 1 }]);
});

it.each([
  ["guessCharset", "leastConfidence = 85"],
  ["guessCharset", "leastRunes: 100"],
  ["guessCharset", "mostGuesses = 3"],
  ["write_end", "END_SIGNATURE = 0x06054b50"],
  ["primePump", "MAX_STROKES = 7"],
  ["preheatOven", "usualHeat = 180"],
  ["reserved_key?", "key_11\n  ]"],
])("gives %s with the value in %s", async (symbol, value) => {
  expect(await quoted({ symbols: [symbol] })).toContain(value);
});

it("does not quote an import of several lines for a term", async () => {
  const text = await quoted({ task: "retry a failed download", terms: ["base85"] });
  expect(text).toContain("base85.Decode(p)");
  expect(text).not.toContain("encoding/base85");
});

it("leaves out the uses that name another type, and says so", async () => {
  const { evidence, uncertainties } = await look({ symbols: ["Gauge::fresh"] });
  expect(evidence.map(({ symbol }) => symbol)).toContain("fit");
  expect(evidence.map(({ symbol }) => symbol)).not.toContain("fill");
  expect(uncertainties.join()).toContain("1 use of another type's fresh");
});

it("does not count a type stub as a second definition", async () => {
  expect((await look({ symbols: ["weigh_crate"] })).symbols).toMatchObject([{ definitions: 1 }]);
});

it("keeps the tests inside a Rust file out of a search, and counts their uses as tests", async () => {
  expect(await quoted({ task: "shut the valve twice" })).not.toContain("shuts_the_valve_twice");
  expect((await look({ symbols: ["shut_valve"] })).symbols).toMatchObject([{ uses: 0, test_uses: 1 }]);
});

it.each(["Seal", "shut_valve"])("does not trace %s into a namesake of what it calls", async (symbol) => {
  const { evidence, uncertainties = [] } = await look({ symbols: [symbol], trace: true });
  expect(evidence.filter(({ note }) => note?.startsWith("hop"))).toHaveLength(1);
  expect(uncertainties.join()).not.toContain("No definition");
});

it("finds a term where it is read through its getter", async () => {
  expect(await quoted({ task: "retry a failed download", terms: ["mostBuckets"] })).toContain(
    "config.getMostBuckets()",
  );
});

it("does not end a C function at a macro inside it", async () => {
  const { evidence } = await look({ symbols: ["read_lines"], trace: true });
  expect(evidence[0].text).toContain("refuse_overlong");
  expect(await quoted({ symbols: ["read_lines"] })).toContain("refuse_overlong");
});
