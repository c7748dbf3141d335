import { afterAll, beforeAll, expect, it } from "vitest";
import { filler, pathsOf } from "../../support/discovery.ts";
import { scratch } from "../../support/scratch.ts";

const padding = Array.from({ length: 80 }, (_, at) => `def helper_${at}(value):\n    return value + ${at}\n\n`).join(
  "",
);
const cart = `${padding}def checkout(cart):\n    return with_tax(sum(cart))\n`;
const box = scratch({
  files: {
    "shop/cart.py": cart,
    "shop/rates.py": `def with_tax(amount):\n    return amount * 1.2\n\n${padding}`,
    "bundle.js": `${"var a=1;".repeat(5000)}function checkout(){}`,
    "lib/README.md": "# Steps\n\nMany small steps.\n",
    ...filler(100),
  },
});
let analyze: (input: object) => ReturnType<Awaited<ReturnType<typeof box.connect>>["call"]>;
beforeAll(async () => {
  const { call } = await box.connect();
  analyze = (input) => call("analyze_code", { use_model: false, ...input });
});
afterAll(box.close);

it("outlines a folder, and quotes the body that matters with the definition that it calls", async () => {
  const { evidence, outline, omitted } = await analyze({ task: "Is checkout right?", file_paths: ["shop"] });
  expect(evidence.slice(0, 2)).toMatchObject([
    { path: "shop/cart.py", start: 241, end: 242, symbol: "checkout" },
    { path: "shop/rates.py", symbol: "with_tax", note: "used by checkout", text: expect.stringContaining("1.2") },
  ]);
  expect(outline[0]).toMatch(/^shop\/cart\.py: .*checkout 241-242/);
  expect(omitted.definitions).toBeGreaterThan(100);
});

it("reads inline text as code", async () => {
  const { evidence } = await analyze({ task: "checkout", text: cart });
  expect(evidence[0]).toEqual({
    start: 241,
    end: 242,
    symbol: "checkout",
    text: "def checkout(cart):\n    return with_tax(sum(cart))",
  });
});

it("returns a small input whole, with no outline", async () => {
  const reply = await analyze({
    task: "Identify the empty-input failure",
    text: "def average(xs): return sum(xs) / len(xs)",
  });
  expect(reply.evidence).toMatchObject([{ symbol: "average", text: "def average(xs): return sum(xs) / len(xs)" }]);
  expect(reply.outline).toBeUndefined();
});

it("finds the place in a minified file", async () => {
  expect((await analyze({ task: "checkout", file_paths: ["bundle.js"] })).evidence[0].text).toContain("checkout");
});

it("says why a file has no outline", async () => {
  const { uncertainties } = await analyze({ task: "checkout", file_paths: ["bundle.js"] });
  expect(uncertainties).toEqual([expect.stringMatching(/plain lines.*minified/)]);
});

it("does not quote a large class that the best passage only names", async () => {
  const text = `class Shop:\n${padding.replace(/^(?=.)/gm, "    ")}def checkout(shop: Shop):\n    return 1\n`;
  const { evidence } = await analyze({ task: "checkout", text });
  expect(evidence.map(({ note }: { note?: string }) => note)).not.toContain("used by checkout");
});

it("gives an overview of a large folder when there is no task", async () => {
  const reply = await analyze({ file_paths: ["lib"] });
  expect(pathsOf(reply).length).toBeGreaterThan(2);
  expect(reply.uncertainties.join()).toContain("30 of 101 files");
});

it("still answers, then and later, when a file exhausts the parser's memory", async () => {
  await using other = scratch({
    files: { "a.ts": `function checkout() {}\n${"(a<b,{[`${\n".repeat(45_000)}`, "b.py": cart },
  });
  const { call } = await other.connect();
  for (const path of ["a.ts", "b.py"]) {
    const { evidence } = await call("analyze_code", { task: "checkout", file_paths: [path], use_model: false });
    expect(evidence[0]).toMatchObject({ path, symbol: "checkout" });
  }
}, 60_000);
