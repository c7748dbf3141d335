import { execFileSync } from "node:child_process";
import { copyFileSync, existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { corpora } from "../discovery/corpora.ts";
import { folder as documents } from "../documents/cases.ts";
import { largeLog } from "../logs/large-logs.ts";
import { benchFolder } from "../support/measure.ts";
import { writeOrders } from "../tables/orders.ts";

const TOOLS = {
  search: "find_relevant_context",
  code: "analyze_code",
  text: "summarize_context",
  log: "analyze_test_output",
  diff: "review_diff",
  PDF: "summarize_context",
  table: "summarize_context",
};

export interface Workload {
  name: string;
  kind: keyof typeof TOOLS;
  /** The folder that the call runs in. */
  root: string;
  /** Absent for a search of the whole folder. */
  file?: string;
  /** A first question, and one to follow it. */
  tasks: readonly [string, string];
  /** A reply to the first that lacks this has not done the job. */
  answer: RegExp;
}

export const toolCall = ({ kind, file }: Workload, task: string) =>
  [TOOLS[kind], { ...(file && { file_paths: [file] }), ...(kind === "log" ? { terms: [task] } : { task }) }] as const;

/** The same job from a terminal. */
export const commandLine = ({ file, tasks: [task] }: Workload) => (file ? ["ask", task, file] : ["find", task]);

const folder = benchFolder("speed");

function made(name: string, make: (path: string) => unknown) {
  if (!existsSync(join(folder, name))) make(join(folder, name));
  return name;
}

const size = (name: string) => `${Math.round(statSync(join(folder, name)).size / 1000).toLocaleString("en")} KB`;

const reading = (kind: Workload["kind"], file: string, tasks: Workload["tasks"], answer: RegExp): Workload => ({
  name: `${kind}, ${size(file)}`,
  kind,
  root: folder,
  file,
  tasks,
  answer,
});

/** A small and a large input for each reader. */
export function workloads(): Workload[] {
  const roots = Object.fromEntries(corpora().map(({ name, root }) => [name, root]));
  const inDjango = (path: string) => join(roots.django!, path);
  const prose = () =>
    readdirSync(inDjango("docs"), { recursive: true, encoding: "utf8" })
      .filter((path) => path.endsWith(".txt"))
      .map((path) => readFileSync(inDjango(join("docs", path)), "utf8"))
      .join("\n");
  const pdfs = readdirSync(join(documents, "pdfs"))
    .map((name) => join(documents, "pdfs", name))
    .toSorted((a, b) => statSync(a).size - statSync(b).size);
  const copy = (name: string, from: string) => made(name, (path) => copyFileSync(from, path));
  const patch = (name: string, from: string, to: string) =>
    made(name, (path) =>
      execFileSync("sh", ["-c", 'git diff --no-index "$0" "$1" > "$2"; true', inDjango(from), inDjango(to), path]),
    );
  const search = (name: string, tasks: Workload["tasks"], answer: RegExp): Workload => ({
    name: `search, ${name}`,
    kind: "search",
    root: roots[name]!,
    tasks,
    answer,
  });
  const code = (name: string, from: string, ...asked: [Workload["tasks"], RegExp]) =>
    reading("code", copy(name, inDjango(from)), ...asked);
  const text = (file: string) =>
    reading("text", file, ["when does a signature expire", "what is the salt for"], /max_age/);
  const log = (name: string, megabytes: number) =>
    reading("log", copy(name, largeLog("tests", megabytes)), ["error", "refund"], /ledger is closed/);
  const diff = (file: string) => reading("diff", file, ["quoting of names", "transactions"], /quote_name/);
  const pdf = (file: string) =>
    reading("PDF", file, ["total revenue or net sales", "income taxes"], /revenue|net sales/i);
  const table = (name: string, bytes: number) =>
    reading(
      "table",
      made(name, (path) => writeOrders(path, bytes)),
      ["total amount by region", "mean quantity by product"],
      /Central/,
    );

  return [
    search("express", ["how is the etag of a response made", "where are routes matched"], /etag/i),
    search("django", ["where is a session key rotated at login", "how are passwords hashed"], /cycle_key/),
    code("small.py", "django/utils/crypto.py", ["constant time comparison", "random string"], /compare_digest/),
    code("large.py", "django/db/models/sql/query.py", ["join promotion", "deferred fields"], /promote_joins/),
    text(copy("small.txt", inDjango("docs/topics/signing.txt"))),
    text(made("large.txt", (path) => writeFileSync(path, prose().repeat(4)))),
    log("small.log", 1),
    log("large.log", 100),
    diff(patch("small.diff", "django/db/backends/mysql", "django/db/backends/oracle")),
    diff(patch("large.diff", "django/db", "tests/migrations")),
    pdf(copy("small.pdf", pdfs[0]!)),
    pdf(copy("large.pdf", pdfs.at(-1)!)),
    table("small.csv", 1e5),
    table("large.csv", 5e7),
  ];
}
