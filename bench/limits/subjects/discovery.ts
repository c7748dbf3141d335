import { writeFiles } from "../../../test/support/scratch.ts";
import { times } from "../inputs.ts";
import type { Box, Capped, Trial } from "../trial.ts";

const WANTED = "def feed_wombat(hay):\n    return hay\n";
const FOUND = /"text":"[^"]*feed_wombat\(/;

const filesOf = (count: number, file: (at: number) => [string, string]) => Object.fromEntries(times(count, file));

const USUAL = "def carry(load, cart):\n    total = weigh(load) + cart.weight\n    return total\n\n";
const TINY = "def f():0\n";
/** Python of exactly this size, which ends in the wanted function. */
const sourceOf = (bytes: number, unit = USUAL) =>
  unit.repeat((bytes - WANTED.length) / unit.length).padEnd(bytes - WANTED.length, "\n") + WANTED;

const find = ({ call }: Capped, task = "feed_wombat", more = {}) =>
  call("find_relevant_context", { task, use_model: false, ...more });
const analyze = ({ call }: Capped, ...file_paths: string[]) =>
  call("analyze_code", { task: "feed_wombat", file_paths, use_model: false });

const withFiles = (files: () => Record<string, string>) => (box: Box) => box.write(files());

const withSetting = (setting: string) => (box: Box) => {
  writeFiles(box.root, { "config.toml": `[search]\n${setting}\n` });
  box.env.LAB_CONFIG = `${box.root}/config.toml`;
  box.write(filesOf(2000, (at) => [`part${at % 20}/${at}.py`, sourceOf(2000)]));
};

const withIgnoreFile = (patterns: () => string) =>
  withFiles(() => ({
    ...filesOf(5000, (at) => [`part${at % 500}/${"a".repeat(60)}${at}.py`, USUAL]),
    ...filesOf(500, (at) => [`part${at}/.gitignore`, "*.tmp\n"]),
    ".gitignore": patterns(),
    "a.py": WANTED,
  }));

const searches: Trial[] = [
  {
    name: "symbols: 2,000,000 uses in 20 files of 2 MB",
    prepare: withFiles(() => filesOf(20, (at) => [`${at}.py`, sourceOf(2e6, "feed_wombat(a,b,cd)\n")])),
    run: (product) => find(product, "", { symbols: ["feed_wombat"] }),
    expect: /more files may have feed_wombat/,
  },
  {
    name: "trace: 5,000 functions that all call one another",
    prepare: withFiles(() =>
      filesOf(50, (file) => [
        `${file}.py`,
        times(
          100,
          (at) =>
            `def step_${file}_${at}():\n${times(50, (to) => `    step_${to}_${(at * 7 + to) % 100}()\n`).join("")}`,
        ).join(""),
      ]),
    ),
    run: (product) => find(product, "", { symbols: ["step_0_0", "step_49_99"], trace: true, max_bytes: 30_000 }),
    expect: /hop 2/,
  },
  {
    name: "a file of 2,000,000 bytes",
    prepare: withFiles(() => ({ "a.py": sourceOf(2e6) })),
    run: find,
    expect: FOUND,
  },
  {
    name: "a file of 2,000,001 bytes",
    prepare: withFiles(() => ({ "a.py": sourceOf(2e6 + 1) })),
    run: find,
    expect: /max_file_bytes, so not searched: a\.py/,
  },
  {
    name: "100 matching files of 2 MB, and later pages",
    prepare: withFiles(() => filesOf(100, (at) => [`${at}.py`, sourceOf(2e6)])),
    async run(product) {
      const { request_id } = JSON.parse(await find(product))._meta;
      let page = "";
      for (let turn = 0; turn < 2; turn++) page = await product.call("expand", { request_id });
      return page;
    },
    expect: /large, not opened/,
    seconds: 90,
  },
  {
    name: "30 files of 200,000 definitions",
    prepare: withFiles(() => filesOf(30, (at) => [`${at}.py`, sourceOf(2e6, TINY)])),
    run: find,
    expect: FOUND,
    seconds: 60,
  },
  {
    name: "250,001 files, 50,000 to a folder",
    prepare: withFiles(() => filesOf(250_001, (at) => [`${Math.floor(at / 50_000)}/${at}.py`, at ? "" : WANTED])),
    run: find,
    expect: /^(?=.*feed_wombat).*max_files left out 1 file/,
    seconds: 90,
  },
  {
    name: "folders 1,000 deep",
    prepare: withFiles(() => filesOf(1000, (at) => [`${"d/".repeat(at)}a.py`, at < 999 ? USUAL : WANTED])),
    run: find,
    expect: /feed_wombat/,
    seconds: 30,
  },
  { name: "past max_entries", prepare: withSetting("max_entries = 1000"), run: find, expect: /max_entries/ },
  {
    name: "past max_total_bytes",
    prepare: withSetting("max_total_bytes = 9999"),
    run: find,
    expect: /max_total_bytes/,
  },
  { name: "past max_seconds", prepare: withSetting("max_seconds = 0.01"), run: find, expect: /max_seconds/ },
  {
    name: "a task of 20,000 characters",
    prepare: withFiles(() => ({ "a.py": WANTED })),
    run: (product) => find(product, " feed_wombat".padStart(20_000, "It fails on start.\n")),
    expect: FOUND,
  },
  {
    name: "a task of 100,000 characters",
    prepare: withFiles(() => ({ "a.py": WANTED })),
    run: (product) => find(product, `feed_wombat\n${"word ".repeat(19_990)}`),
    expect: /20,?000/,
  },
  {
    name: "200 terms of 1,000 characters",
    prepare: withFiles(() => ({ "a.py": WANTED })),
    run: (product) =>
      find(product, "feed_wombat", { terms: times(200, (at) => `term${at} `.repeat(200).slice(0, 1000)) }),
    expect: FOUND,
  },
  {
    name: "a name after 1,600 definitions",
    prepare: withFiles(() => ({ "a.py": times(1600, (at) => `def step${at}():\n    pass\n`).join("") + WANTED })),
    run: find,
    expect: FOUND,
  },
  {
    name: "700 matching files, paged to the end",
    prepare: withFiles(() => filesOf(700, (at) => [`${at}.py`, WANTED])),
    async run(product) {
      const { request_id } = JSON.parse(await find(product))._meta;
      let page = "evidence";
      while (page.includes("evidence")) page = await product.call("expand", { request_id });
      return page;
    },
    expect: /Nothing more is left/,
    seconds: 30,
  },
  ...[60, 61, 2000, 2001].map((count): Trial => ({
    name: `a question on a folder of ${count} files`,
    prepare: withFiles(() => filesOf(count, (at) => [`${at}.py`, at === count - 1 ? WANTED : USUAL])),
    run: ({ call }) =>
      call("summarize_context", { task: "feed_wombat", file_paths: ["."], thorough: count > 61, use_model: false }),
    expect: FOUND,
    seconds: 30,
  })),
  {
    name: "a .gitignore of 1 MB",
    prepare: withIgnoreFile(() =>
      times(45_000, (at) => `/out/${at}/file${at}.*`)
        .join("\n")
        .slice(0, 1e6),
    ),
    run: find,
    expect: FOUND,
    seconds: 30,
  },
  {
    name: "a .gitignore of over 1 MB",
    prepare: withIgnoreFile(() => "*.py\n".repeat(200_001)),
    run: find,
    expect: /\.gitignore.*1 MB/,
  },
  {
    name: "a .gitignore of many stars",
    prepare: withIgnoreFile(() => `${"*a".repeat(25)}*b\n${"**/".repeat(25)}b\n`),
    run: find,
    expect: FOUND,
  },
];

const analysing = (name: string, files: () => Record<string, string>, expect = FOUND): Trial => ({
  name: `analyze_code: ${name}`,
  prepare: withFiles(files),
  run: (product) => analyze(product, "."),
  expect,
  seconds: 60,
});

const analyses = [
  analysing(
    "400,000 one-line definitions",
    () => filesOf(50, (at) => [`${at}.py`, sourceOf(79_000, TINY)]),
    /"outline"/,
  ),
  analysing(
    "32 MB in files of 4 MB",
    () => filesOf(8, (at) => [`${at}.py`, sourceOf(4e6, `# ${"load ".repeat(20)}\n`)]),
    /^(?!.*plain lines).*def feed_wombat/,
  ),
  analysing(
    "32 MB of one-line definitions",
    () => filesOf(8, (at) => [`${at}.py`, sourceOf(4e6, TINY)]),
    /def feed_wombat.*400000 lines|400000 lines.*def feed_wombat/,
  ),
  analysing("32 MB of empty lines", () => filesOf(8, (at) => [`${at}.py`, sourceOf(4e6, "\n")])),
  analysing("a file of 40 MB", () => ({ "a.py": sourceOf(4e7) }), /^(?=.*def feed_wombat).*4 MB/),
  analysing("one line of 4 MB", () => ({ "a.js": `${"a=1;".repeat(999_000)}feed_wombat()` })),
  analysing("classes 20,000 deep", () => ({
    "a.java": `${"class A {\n".repeat(20_000)}void feed_wombat() {}\n${"}\n".repeat(20_000)}`,
  })),
  analysing("a declarator 50,000 deep", () => ({ "a.c": `int ${"*\n".repeat(50_000)}f() {}\nint feed_wombat() {}\n` })),
  analysing("ten files of 500 KB of syntax errors", () =>
    filesOf(10, (at) => [`${at}.ts`, `function feed_wombat() {}\n${"(a<b,{[`${\n".repeat(45_000)}`]),
  ),
];

export default [...searches, ...analyses];
