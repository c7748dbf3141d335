import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { filler, finder, pathsOf } from "../../support/discovery.ts";
import { git } from "../../support/git.ts";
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

describe("history", () => {
  const repository = scratch();
  const body = (name: string, rate: string, note = "") =>
    `def ${name}(amount):\n${note}    base = amount - discount(amount)\n    return base * ${rate}\n`;
  const other = (value: number) => `def other():\n    return ${value}\n`;
  let call: typeof server.call;
  const history = (symbol: string, more = {}) =>
    call("find_relevant_context", { symbols: [symbol], history: true, ...more });
  const commit = (message: string, changes: Record<string, string>) => {
    repository.write(changes);
    git(repository, "add", "-A");
    git(repository, "commit", "-qm", message);
  };

  beforeAll(async () => {
    git(repository, "init", "-qb", "main");
    commit("Begin", { "a.py": `${body("tax", "0.1")}\n${other(1)}\ndef gone():\n    return 0\n` });
    commit("Raise the rate\n\nThe law changed.\n\nSigned-off-by: Test", {
      "a.py": `${body("tax", "0.2")}\n${other(1)}\ndef gone():\n    return 0\n`,
    });
    commit("Drop what is unused", { "a.py": `${body("tax", "0.2")}\n${other(2)}` });
    commit("Explain", { "a.py": `${body("tax", " 0.2", "    # Net.\n")}\n${other(2)}` });
    commit("Rename", { "a.py": `${body("sales_tax", " 0.2", "    # Net.\n")}\n${other(2)}` });
    git(repository, "tag", "v1.0.0-rc.1");
    commit("Nothing", { "notes.txt": "a_setting_2\n" });
    git(repository, "tag", "v1.0.1");
    commit("Move", { "a.py": other(2), "b.py": `import os\n\n${body("sales_tax", " 0.2", "    # Net.\n")}` });
    git(repository, "mv", "b.py", "c.py");
    commit("Rename the file", {});
    git(repository, "clone", "-q", "--depth=2", `file://${repository.project}`, join(repository.root, "shallow"));
    ({ call } = await repository.connect());
  });
  afterAll(repository.close);

  it("follows a symbol through a move and both kinds of rename, with the lines of a comment too", async () => {
    repository.write({ "c.py": `# Not committed.\n\n\n\nimport os\n\n${body("sales_tax", "0.3")}` });
    const { evidence, uncertainties } = await history("sales_tax");
    expect(evidence.map(({ note, text }) => [note, text.replace(/^\w+ [\d-]+ /, "")]).slice(0, -1)).toEqual([
      ["moved from a.py", "Move"],
      [
        "introduced the name, first in tag v1.0.0-rc.1, released in v1.0.1; renamed from tax",
        "Rename\n-def tax(amount):\n+def sales_tax(amount):",
      ],
      ["comments or layout only", expect.stringMatching(/^Explain\n\+ +# Net\./)],
      [undefined, "Raise the rate\nThe law changed.\n-    return base * 0.1\n+    return base * 0.2"],
      ["added", expect.stringContaining("+def tax(amount):")],
    ]);
    expect(uncertainties).toEqual([expect.stringContaining("not committed")]);
  });

  it("masks a secret in an old line, and shows nothing of a secret file that a symbol came from", async () => {
    const token = `ghp_${"a1B2c3D4e5F6".repeat(3)}`;
    const signIn = (value: string) => `def sign_in():\n    return open_session("${value}")\n`;
    commit("Sign in", { "d.py": signIn(token), "e.env": "hidden_key() {\n  echo plain-words\n}\n" });
    git(repository, "mv", "e.env", "e.sh");
    commit("Hide", { "d.py": signIn("") });
    commit("Drop", { "e.sh": "hidden_key() {\n  echo\n}\n# The end.\n" });
    const [masked, withheld] = [await history("sign_in"), await history("hidden_key")];
    expect(masked.evidence).toHaveLength(3);
    expect(JSON.stringify(masked)).not.toContain(token);
    expect(withheld.evidence[1]).toMatchObject({
      note: expect.stringContaining("may not be read"),
      text: expect.not.stringContaining("plain"),
    });
  });

  it("finds the commit that removed a symbol", async () => {
    expect((await history("gone")).evidence.map(({ note }) => note)).toEqual([
      "removed from a.py",
      expect.stringMatching(/^introduced the name, .*; added$/),
    ]);
  });

  it("gives the commits that added or removed a name that has no definition, the oldest first", async () => {
    const { evidence } = await history("discount");
    expect(evidence[0]).toMatchObject({
      path: "a.py",
      text: expect.stringMatching(/Begin\n.*\+ +base = amount - discount/s),
    });
  });

  it("quotes what a long message says of the names, once, and says that no tag has the commit", async () => {
    const filler = `- ${"Something else. ".repeat(60)}`;
    commit(`Add limits\n\n${filler}\n- max_size bounds\n  the memory.\n${filler}\n\nmax_age too.`, {
      "limits.py": "use(max_size, max_age)\n",
    });
    const { evidence } = await history("max_size", { symbols: ["max_size", "max_age"] });
    expect(evidence.map(({ note, text }) => [note, text.replace(/^\w+ [\d-]+ /, "")])).toEqual([
      [
        "introduced the name, no tag has it",
        "Add limits\n…\n- max_size bounds\n  the memory.\n…\nmax_age too.\n+use(max_size, max_age)",
      ],
      ["introduced the name, no tag has it", "Add limits\n+use(max_size, max_age)"],
    ]);
  });

  it("does not call a commit the first when the name came from a longer one before it", async () => {
    commit("Shorten", { "notes.txt": "a_setting\n" });
    commit("Repeat", { "notes.txt": "a_setting\na_setting\n" });
    expect(JSON.stringify(await history("a_setting"))).not.toContain("introduced");
  });

  it("tells what a removed name was for and what replaces it, and never cuts a subject", async () => {
    const subject = `Offer an option ${"for each parser ".repeat(14)}at last`;
    const source = (head: string, limit: string) =>
      `package mail\n\n${head}${"func spacer() {}\n\n".repeat(6)}func add(p *Part) {\n\tif len(p.Errors) < ${limit} {\n\t\tp.keep()\n\t}\n}\n`;
    commit("Limit errors", { "part.go": source("var MaxErrors = 0\n\n", "MaxErrors") });
    commit(subject, {
      "part.go": source("// Deprecated: use WithLimit.\nvar MaxErrors = 0\n\n", "MaxErrors"),
      "options.go": "package mail\n\nfunc WithLimit(n int) Option {\n\treturn limit(n)\n}\n",
    });
    commit("Remove the global", { "part.go": source("", "p.limit") });
    const texts = async (max_bytes: number) =>
      (await history("MaxErrors", { max_bytes })).evidence.map(({ text }) => text.replace(/^\w+ [\d-]+ /, ""));
    expect(await texts(10_000)).toEqual([
      "Remove the global\n-// Deprecated: use WithLimit.\n-var MaxErrors = 0",
      expect.stringContaining("-\tif len(p.Errors) < MaxErrors {\n+\tif len(p.Errors) < p.limit {\n \t\tp.keep()"),
      `${subject}\n+// Deprecated: use WithLimit.`,
      "Limit errors\n+var MaxErrors = 0",
      expect.stringContaining("+func add(p *Part) {\n+\tif len(p.Errors) < MaxErrors {"),
      expect.stringContaining("func WithLimit(n int) Option {"),
    ]);
    const small = await texts(1200);
    expect(small.join()).toContain(subject);
    expect(small.join()).not.toContain("p.keep()");
  });

  it("adds the later commits to the function that uses an option, and no others", async () => {
    const job = (first: string, last: string, idle = 1) =>
      `function run(options) {\n  ${first}\n  work();\n  ${last}\n}\n\nfunction idle() {\n  return ${idle};\n}\n`;
    const guard = "if (options.stopEarly) stop();";
    commit("Run jobs", { "job.js": job("stop();", "done();") });
    commit("Finish jobs", { "job.js": job("stop();", "finish();") });
    commit("Add an option", { "job.js": job(guard, "finish();") });
    expect((await history("stopEarly")).uncertainties).toContainEqual(
      expect.stringMatching(/^No other commit .* in run\.$/),
    );
    commit("Close the leak", { "job.js": job(guard, "finish().close();") });
    commit("Idle longer", { "job.js": job(guard, "finish().close();", 2) });
    const { evidence } = await history("stopEarly");
    expect(evidence.slice(1)).toMatchObject([
      {
        note: "a later change to run, which uses stopEarly",
        text: expect.stringMatching(/Close the leak\n.*stopEarly.*\n\+ +finish\(\)\.close\(\);/s),
      },
    ]);
  });

  it("prefers the use that replaced older code to other uses and to documentation, and tells when that code went", async () => {
    const docs = `// ${"It says a lot. ".repeat(6)}\n`.repeat(20);
    const callers = (line: string) => [1, 2, 3, 4, 5, 6].map((at) => [`caller${at}.js`, `start();\n${line}`]);
    commit("Cap sizes", {
      ...Object.fromEntries(callers("")),
      "size.js": "check(LEGACY_CAP);\n",
      "old.js": "const LEGACY_CAP = fromEnvironment();\n",
    });
    commit("Configure the cap", {
      ...Object.fromEntries(callers("pass(sizeCap());\n")),
      "cap.js": `${docs}function sizeCap() {\n  return 1;\n}\n`,
      "size.js": "check(sizeCap());\n",
    });
    commit("Drop the old cap", { "old.js": "" });
    const reply = JSON.stringify(await history("sizeCap", { max_bytes: 3500 }));
    expect(reply).toContain("-check(LEGACY_CAP);");
    expect(reply).toMatch(/removed LEGACY_CAP.*Drop the old cap.*fromEnvironment/);
    expect(reply).not.toContain("It says a lot");
  });

  it("does not take the start of a shallow clone for the symbol's", async () => {
    const { stdout } = await repository.cli(["find", "--symbol", "sales_tax", "--history"], {
      cwd: join(repository.root, "shallow"),
      env: { LAB_REPLY_FORMAT: "text" },
    });
    expect(stdout).toMatch(/^partial: .*shallow clone, which need not have changed it.*--unshallow/s);
  });
});
