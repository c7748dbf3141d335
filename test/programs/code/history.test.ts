import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { git } from "../../support/git.ts";
import { scratch } from "../../support/scratch.ts";

describe("history", () => {
  const repository = scratch();
  const body = (name: string, rate: string, note = "") =>
    `def ${name}(amount):\n${note}    base = amount - discount(amount)\n    return base * ${rate}\n`;
  const other = (value: number) => `def other():\n    return ${value}\n`;
  let call: Awaited<ReturnType<typeof repository.connect>>["call"];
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

  it("shows what took an option's place in a commit that removed only some of its uses", async () => {
    const job = (step: string, rest: string) => `function run(options) {\n  ${step}\n}\n\n${rest}`;
    const warning = "function check(options) {\n  warn(options.graceTime);\n}\n";
    commit("Wait a while", { "job.js": job("wait(options.graceTime);", warning) });
    commit("Use heartbeats", { "job.js": job("awaitHeartbeat();", warning) });
    commit("Drop the option", { "job.js": job("awaitHeartbeat();", "") });
    const { evidence } = await history("graceTime", { max_bytes: 8000 });
    expect(evidence.find(({ text }) => text.includes("Use heartbeats")).text).toContain("+  awaitHeartbeat();");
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

  it("gives the commits that changed the constants which a function reads, in its own file and in another", async () => {
    const poll = (rounds: string, unread = 1) =>
      `from pauses import PAUSE_SECONDS\n\nMAX_ROUNDS = ${rounds}\n\nUNREAD = ${unread}\n\ndef poll():\n    rounds = MAX_ROUNDS\n    return wait(rounds, PAUSE_SECONDS)\n`;
    commit("Poll", { "poll.py": poll("10"), "pauses.py": "PAUSE_SECONDS = 1\n" });
    commit("Poll longer\n\nSlow disks need it.", { "poll.py": poll("20") });
    commit("Change neither value", { "poll.py": poll("20  # Enough.", 2) });
    commit("Pause longer", { "pauses.py": "PAUSE_SECONDS = 5\n" });
    const { evidence } = await history("poll");
    const read = evidence.filter(({ note }) => note?.includes("which poll reads"));
    expect(read.map(({ path, text }) => [path, text.replace(/^\w+ [\d-]+ /, "")])).toEqual([
      ["poll.py", "Poll longer\nSlow disks need it.\n-MAX_ROUNDS = 10\n+MAX_ROUNDS = 20"],
      ["poll.py", "Poll\n+MAX_ROUNDS = 10"],
      ["pauses.py", "Pause longer\n-PAUSE_SECONDS = 1\n+PAUSE_SECONDS = 5"],
      ["pauses.py", "Poll\n+PAUSE_SECONDS = 1"],
    ]);
    const both = await history("poll", { symbols: ["poll", "MAX_ROUNDS"] });
    expect(both.evidence.filter(({ text }) => text.includes("Poll longer"))).toHaveLength(1);
  });

  it.each([
    ["rb", (cap: number) => `class Queue\n  MAX_DEPTH = ${cap}\n\n  def fill_rb\n    grow(MAX_DEPTH)\n  end\nend\n`],
    [
      "java",
      (cap: number) =>
        `class Queue {\n  static final int MAX_DEPTH = ${cap};\n\n  void fill_java() {\n    grow(MAX_DEPTH);\n  }\n}\n`,
    ],
  ])("follows the constant of a class in .%s, also when its line has moved since", async (extension, source) => {
    const path = `Queue.${extension}`;
    commit("Queue", { [path]: source(8) });
    commit("Deepen", { [path]: source(16) });
    repository.write({ [path]: `\n\n\n${source(16)}` });
    expect(JSON.stringify(await history(`fill_${extension}`))).toMatch(/MAX_DEPTH, which.*Deepen.*= 8.*= 16/);
  });

  it("shrinks the commits of a long history that lack the words asked for, unless all of them do or the reply is small", async () => {
    const steps = ["open", "lock", "read", "check", "retry", "sort", "merge", "write", "flush", "close"];
    const filler = `    wait("${"and so on ".repeat(9)}")\n`.repeat(80);
    steps.forEach((step, at) => {
      const lines = steps.slice(0, at + 1).map((each) => `    ${each}_it()\n`);
      const reason = step === "sort" ? "\n\nIt avoids deadlocks." : "";
      commit(`Change ${at}${reason}`, {
        "sync.py": `def sync_all():\n${lines.join("")}${filler}`,
        "few.py": `def sync_few():\n${lines.join("")}`,
      });
    });
    const detailed = async (more: object, symbol = "sync_all") => {
      const text = (await history(symbol, { max_bytes: 30_000, ...more })).evidence.map((each) => each.text).join("\n");
      expect(text.match(/Change \d/g)).toHaveLength(steps.length);
      return steps.filter((step) => text.includes(`+    ${step}_it()`));
    };
    expect(await detailed({ task: "which change to sync_all was for a deadlock" })).toEqual(["open", "sort"]);
    expect(await detailed({ terms: ["retry"] })).toEqual(["open", "retry"]);
    for (const more of [{}, { task: "every commit that changed sync_all" }, { task: "when encryption came" }])
      expect(await detailed(more)).toEqual(steps);
    expect(await detailed({ terms: ["retry"] }, "sync_few")).toEqual(steps);
  });

  it("shows a deprecation that kept the name's count in source, and tells the definition's end from the last use's", async () => {
    commit("Seal", { "seal.py": "def old_seal(x):\n    return x\n", "boot.py": "register(old_seal)\n" });
    const renamed = "def new_seal(x):\n    return x\n";
    commit("Prefer another", {
      "seal.py": `${renamed}\ndef old_seal(y):\n    warn("outdated")\n    return new_seal(y)\n`,
      "seal.md": "Avoid old_seal.\n",
    });
    commit("Drop it", { "seal.py": renamed });
    commit("Mend the build", { "boot.py": "register()\n" });
    const { evidence } = await history("old_seal");
    expect(evidence.slice(-3).map(({ path, note, text }) => [path, note, text])).toEqual([
      ["seal.py", "also in seal.md", expect.stringMatching(/Prefer another.*\+ +warn\("outdated"\)/s)],
      ["seal.py", "removed its definition from this file", expect.stringMatching(/Drop it.*-def old_seal/s)],
      ["boot.py", "removed the last use in source", expect.stringContaining("Mend the build")],
    ]);
  });

  it("says where a name still is, and which commit removed its last use in source with what it added", async () => {
    const checks = Array.from({ length: 12 }, (_, at) => `check(${at});\n`).join("");
    commit("Offer haste", { "haste.js": `start(inHaste);\n${checks}`, "haste.md": "Set inHaste.\n" });
    expect((await history("inHaste")).uncertainties).toContain("At HEAD, inHaste is still in haste.js.");
    commit("Tidy", { "haste.js": "startAtOnce();\n" });
    commit("Tell of it", { "haste.md": "Set inHaste.\nNow inHaste is gone.\n" });
    const { evidence, uncertainties } = await history("inHaste");
    const { text } = evidence.find(({ note }) => note === "removed the last use in source");
    expect(text).toMatch(/Tidy\n-start\(inHaste\);.*\+startAtOnce\(\);/s);
    expect(uncertainties[0]).toContain(
      `no source file has inHaste; it is only in haste.md. ${text.split(" ")[0]} removed its last use`,
    );
  });

  it("names no last removal when the last use left the source with its file", async () => {
    commit("Probe twice", { "probe.js": "use(probeDepth);\nlog(probeDepth);\n" });
    commit("Probe once", { "probe.js": "use(probeDepth);\n" });
    git(repository, "mv", "probe.js", "probe.test.js");
    commit("Make it a test", {});
    expect((await history("probeDepth")).uncertainties[0]).toBe(
      "At HEAD, no source file has probeDepth; it is only in probe.test.js.",
    );
  });

  it("shrinks the commits to docs and then the middle ones of a history that does not fit", async () => {
    const steps = [0, 1, 2, 3, 4, 5, 6, 7];
    const uses = (word: string) => `${word}(slowMode, "${"and so on ".repeat(9)}");\n`.repeat(4);
    for (const at of steps) {
      commit(`Step ${at}`, { [`slow${at}.js`]: uses(`code${at}`) });
      commit(`Page ${at}`, { [`slow${at}.md`]: uses(`page${at}`) });
    }
    const detailed = async (max_bytes: number) => {
      const text = (await history("slowMode", { max_bytes })).evidence.map((each) => each.text).join("\n");
      expect(new Set(text.match(/(?:Step|Page) \d/g)).size).toBe(steps.length * 2);
      return ["code", "page"].map((word) => steps.filter((at) => text.includes(`+${word}${at}(`)));
    };
    expect(await detailed(20_000)).toEqual([steps, steps]);
    const [code, pages] = await detailed(8000);
    expect(code).toEqual(steps);
    expect(pages).not.toContain(0);
    expect(await detailed(3600)).toEqual([[0, 5, 6, 7], []]);
  });

  it("does not take the start of a shallow clone for the symbol's", async () => {
    const { stdout } = await repository.cli(["find", "--symbol", "sales_tax", "--history"], {
      cwd: join(repository.root, "shallow"),
      env: { LAB_REPLY_FORMAT: "text" },
    });
    expect(stdout).toMatch(/^partial: .*shallow clone, which need not have changed it.*--unshallow/s);
  });
});
