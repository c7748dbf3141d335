import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { filler, finder, pathsOf } from "../../support/discovery.ts";
import { LANGUAGES } from "../../support/languages.ts";
import { scratch, writeFiles } from "../../support/scratch.ts";

const steps = (count: number) =>
  Array.from({ length: count }, (_, at) => `    step_${at} = weigh(step_${at}, ${at})\n`).join("");

const files = {
  ...Object.fromEntries(
    Object.entries(LANGUAGES).flatMap(([extension, { shop, money }]) => [
      [`${extension}/shop.${extension}`, shop],
      [`${extension}/money.${extension}`, money],
    ]),
  ),
  ...filler(30),
  "app/cart.py":
    'class Cart:\n    def total(self):\n        """Adds up."""\n        return 1\n\nclass Bill:\n    def total(self):\n        return 2\n',
  "app/pay.py":
    'from cart import Cart as Basket\n\ndef pay(cart):\n    print("the total is due")\n    if cart:\n        pass\n    else:\n        return Basket().total()\n',
  "app/tests/test_cart.py": [1, 2, 3, 4]
    .map((at) => `def test_${at}():\n    assert Cart().total() == ${at}\n`)
    .join(""),
  "app/wire.py": `class Wire:
    def __init__(self):
        self.handlers = {  # by kind
            1: self.on_ping,
            2: self.on_data,
        }

    def receive(self, frame):
        return self.handlers[frame.kind](frame)

    def on_ping(self, frame):
        return None

    def on_data(self, frame):
        return store_bytes(frame)

def store_bytes(frame):
    return 1

def all_alone():
    return 2
`,
  "app/long.py": `def settle(order):\n    """${"Says much. ".repeat(60)}"""\n${steps(110)}    if order.is_late:\n        for fee in order.fees:\n            charge_penalty(fee)\n${steps(30)}`,
  "jobs/queue.go": "package jobs\n\nfunc (q *queue) Submit(j job) {\n\tq.crew.waiting <- j\n}\n",
  "jobs/crew.go": "package jobs\n\nfunc (c *crew) loop() {\n\tperform(<-c.waiting)\n}\n\nfunc perform(j job) {\n}\n",
  "app/clock.py": `CAP = 30\nUNUSED = 1\n\ndef longest_timer(wait):\n    # ${"Says much. ".repeat(20)}\n    return min(wait, CAP)\n`,
  ".gitignore": "node_modules/\n",
  "node_modules/.pnpm/tiny@1.2.3/node_modules/@acme/tiny/package.json": '{"version": "1.2.3"}',
  "node_modules/.pnpm/tiny@1.2.3/node_modules/@acme/tiny/dist/index.js": "function shrink(a) {\n  return a;\n}\n",
  "node_modules/@acme/.keep": "",
  "env/pyvenv.cfg": "",
  "env/lib/python3.12/site-packages/PyTiny-4.5.dist-info/RECORD":
    "tiny_py/__init__.py,,\nPyTiny-4.5.dist-info/RECORD,,\n",
  "env/lib/python3.12/site-packages/tiny_py/__init__.py": "def shrink(a):\n    return a\n",
  "env/lib/python3.12/site-packages/lone.py": "def shrink(a):\n    return a\n",
  "vendor/example.org/acme/tinygo/a.go": "package tinygo\n\nfunc shrink() {}\n",
  "vendor/bundle/ruby/3.3.0/gems/tinygem-0.1.0/lib/a.rb": "def shrink\n  1\nend\n",
};

const box = scratch({ files });
let server: Awaited<ReturnType<typeof finder>>;
const look = (input: object) => server.call("find_relevant_context", input);
const symbolsOf = ({ evidence }) => evidence.map(({ symbol }) => symbol.split(/\.|::/).at(-1));
const hopsOf = ({ evidence }) => symbolsOf({ evidence: evidence.filter(({ note }) => note?.startsWith("hop")) });

beforeAll(async () => {
  symlinkSync(
    join(box.project, "node_modules/.pnpm/tiny@1.2.3/node_modules/@acme/tiny"),
    join(box.project, "node_modules/@acme/tiny"),
    "junction",
  );
  writeFiles(box.root, { "outside/package.json": "{}", "outside/a.js": "function shrink() {}\n" });
  symlinkSync(join(box.root, "outside"), join(box.project, "node_modules/linked"), "junction");
  server = await finder(box);
});
afterAll(box.close);

describe.each(Object.entries(LANGUAGES))("in .%s", (scope, { guard }) => {
  it("gives a symbol's definition, then the function that uses it, then its helper", async () => {
    const reply = await look({ symbols: ["applyCoupon"], scope });
    expect(reply.symbols).toEqual([{ name: "applyCoupon", definitions: 1, uses: 1, test_uses: 0 }]);
    expect(symbolsOf(reply)).toEqual(["applyCoupon", "placeOrder", "roundCents"]);
    expect(reply.evidence[0].text).toContain("roundCents");
    expect(reply.evidence[1].text.split("\n").map((line) => line.trim())).toEqual(
      expect.arrayContaining([expect.stringContaining("placeOrder"), guard, expect.stringContaining("applyCoupon")]),
    );
  });

  it("traces the calls between two symbols, in the order in which they run", async () => {
    const reply = await look({ symbols: ["roundCents", "placeOrder"], trace: true, scope });
    expect([symbolsOf(reply), reply.uncertainties]).toEqual([["placeOrder", "applyCoupon", "roundCents"], undefined]);
  });
});

describe("symbols", () => {
  it("picks a member by its class, names its namesake, and counts tests apart", async () => {
    const reply = await look({ symbols: ["Cart.total"], scope: "app" });
    expect(reply).toMatchObject({
      status: "ok",
      symbols: [{ definitions: 1, uses: 1, test_uses: 4 }],
      evidence: [
        { symbol: "Cart.total", start: 2, end: 4 },
        { symbol: "pay", text: files["app/pay.py"].slice(files["app/pay.py"].indexOf("def pay")).trimEnd() },
        { symbol: "Bill.total", note: "same name" },
        { path: "app/tests/test_cart.py", note: "test use of total: lines 2, 4, 6, 8" },
      ],
      uncertainties: [expect.stringContaining("2 definitions")],
    });
  });

  it("quotes the uses in tests when the task asks for them", async () => {
    const { evidence } = await look({ symbols: ["Cart.total"], task: "its tests", scope: "app" });
    expect(evidence).toContainEqual(
      expect.objectContaining({ symbol: "test_4", text: "def test_4():\n    assert Cart().total() == 4" }),
    );
  });

  it("follows a name that is imported under another", async () => {
    expect(symbolsOf({ evidence: (await look({ symbols: ["Cart"], scope: "app" })).evidence.slice(0, 2) })).toEqual([
      "Cart",
      "pay",
    ]);
  });

  it("takes a file as the scope", async () => {
    expect(pathsOf(await look({ symbols: ["total"], scope: "app/cart.py" }))).toEqual(["app/cart.py"]);
  });

  it("says which max_bytes holds a definition that does not fit, and that one does", async () => {
    const first = await look({ symbols: ["settle"] });
    const second = await look({ symbols: ["settle"], max_bytes: Number(/max_bytes (\d+)/.exec(first.next)![1]) });
    expect([second.next, second.evidence[0].text]).toEqual([undefined, files["app/long.py"].trimEnd()]);
  });

  it("says in plain words that no code has a name", async () => {
    const { stdout } = await box.cli(["find", "--symbol", "applyCoupons"], { env: { LAB_REPLY_FORMAT: "text" } });
    expect(stdout).toMatch(/^nothing found: no code has the name applyCoupons/);
  });
});

describe("trace", () => {
  it("goes through a table of handlers", async () => {
    const reply = await look({ task: "how does Wire.receive reach store_bytes", trace: true });
    expect(hopsOf(reply).filter((name) => name !== "__init__")).toEqual(["receive", "on_data", "store_bytes"]);
  });

  it("goes through a channel", async () => {
    expect(symbolsOf(await look({ symbols: ["Submit", "perform"], trace: true }))).toEqual([
      "Submit",
      "loop",
      "perform",
    ]);
  });

  it("starts from the best match of a question", async () => {
    const reply = await look({ task: "how is an order placed", trace: true, scope: "go" });
    expect(symbolsOf(reply)).toEqual(["placeOrder", "applyCoupon", "roundCents"]);
  });

  it("says where the chain breaks, and which symbol it could not find", async () => {
    const { uncertainties } = await look({ symbols: ["on_data", "all_alone", "no_such"], trace: true });
    expect(uncertainties).toEqual([
      expect.stringContaining("no_such"),
      expect.stringMatching(/breaks before all_alone/),
    ]);
  });
});

describe("quotes", () => {
  it("gives a long function as its signature and the matching statement with its conditions", async () => {
    const { stdout } = await box.cli(["find", "penalty charged", "app", "--no-model"], {
      env: { LAB_REPLY_FORMAT: "text" },
    });
    expect(stdout).toMatch(
      /\n1 def settle\(order\):\n\[2-112\]\n113 +if order.is_late:\n114 +for fee.*115 +charge_penalty/s,
    );
  });

  it("gives the best function without a gap when there is room, with the constant that it uses", async () => {
    const { stdout } = await box.cli(["find", "longest timer", "--max-bytes", "8000", "--no-model"], {
      env: { LAB_REPLY_FORMAT: "text" },
    });
    expect(stdout).toMatch(/\n1 CAP = 30\n[^]*\n4 def longest_timer.*\n5 +# Says.*\n6 +return/);
    expect(stdout).not.toContain("UNUSED");
  });

  it("quotes every line that has a term with signs", async () => {
    const { evidence, uncertainties } = await server.find("step input", { terms: ["s[frame."] });
    expect(evidence).toContainEqual(
      expect.objectContaining({ symbol: "Wire.receive", text: expect.stringContaining("handlers[frame.kind]") }),
    );
    expect(uncertainties).toContain("Every line of source that has s[frame. is quoted.");
  });

  it("quotes each definition that the terms name, however well others match", async () => {
    const { evidence } = await server.find("step input", { terms: ["all_alone", "Bill.total"] });
    expect(evidence.map(({ text }) => text).join()).toMatch(/(?=.*def all_alone)(?=.*def total\(self\):\n +return 2)/s);
  });
});

it.each([
  ["@acme/tiny", /dist\/index\.js$/, "1.2.3"],
  ["pytiny", /tiny_py\/__init__\.py$/, "4.5"],
  ["tiny_py", /tiny_py\/__init__\.py$/, undefined],
  ["lone", /lone\.py$/, undefined],
  ["acme/tinygo", /a\.go$/, undefined],
  ["tinygem", /a\.rb$/, "0.1.0"],
])("searches the package %s", async (name, path, version) => {
  for (const input of [{ symbols: ["shrink"] }, { task: "shrinking", use_model: false }]) {
    const reply = await look({ ...input, package: name });
    expect(reply.evidence[0]).toMatchObject({ path: expect.stringMatching(path), symbol: "shrink" });
    expect(reply.uncertainties).toEqual(version && [expect.stringContaining(version)]);
  }
});

it.each([
  [{ task: "a", package: "absent" }, /not installed/],
  [{ task: "a", package: "../outside" }, /a dependency's name/],
  [{ task: "a", package: "linked" }, /outside/],
  [{ task: "a", history: true }, /needs symbols/],
  [{ symbols: ["pay"], history: true }, /not in a git working tree/],
  [{ symbols: ["()"] }, /must be a name/],
  [{ symbols: Array(21).fill("a") }, /limit is 20/],
])("refuses %j", async (input, reason) => {
  expect(await look(input)).toMatchObject({ status: "error", reason: expect.stringMatching(reason) });
});
