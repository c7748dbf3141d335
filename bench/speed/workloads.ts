import { execFileSync } from "node:child_process";
import { copyFileSync, existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { corpora } from "../discovery/corpora.ts";
import { folder as documents } from "../documents/cases.ts";
import { largeLog } from "../logs/large-logs.ts";
import { benchFolder } from "../support/measure.ts";
import { writeOrders } from "../tables/orders.ts";

export interface Workload {
  name: string;
  /** The folder that the call runs in. */
  root: string;
  tool: string;
  input: object;
  /** The same job from a terminal. */
  command: string[];
}

const folder = benchFolder("speed");

function made(name: string, make: (path: string) => unknown) {
  if (!existsSync(join(folder, name))) make(join(folder, name));
  return name;
}

const size = (name: string) => `${Math.round(statSync(join(folder, name)).size / 1000).toLocaleString("en")} KB`;

function reading(kind: string, file: string, task: string, tool = "summarize_context"): Workload {
  const input = { file_paths: [file], ...(tool !== "analyze_test_output" && { task }) };
  return { name: `${kind}, ${size(file)}`, root: folder, tool, input, command: ["ask", task, file] };
}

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
  const search = (name: string, task: string): Workload => ({
    name: `search, ${name}`,
    root: roots[name]!,
    tool: "find_relevant_context",
    input: { task },
    command: ["find", task],
  });

  return [
    search("express", "how is the etag of a response made"),
    search("django", "where is a session key rotated at login"),
    reading("code", copy("small.py", inDjango("django/utils/crypto.py")), "constant time comparison", "analyze_code"),
    reading("code", copy("large.py", inDjango("django/db/models/sql/query.py")), "join promotion", "analyze_code"),
    reading("text", copy("small.txt", inDjango("docs/topics/signing.txt")), "how long is a signature valid"),
    reading(
      "text",
      made("large.txt", (path) => writeFileSync(path, prose().repeat(4))),
      "how long is a signature valid",
    ),
    reading("log", copy("small.log", largeLog("tests", 1)), "what failed", "analyze_test_output"),
    reading("log", copy("large.log", largeLog("tests", 100)), "what failed", "analyze_test_output"),
    reading(
      "diff",
      patch("small.diff", "django/db/backends/mysql", "django/db/backends/oracle"),
      "quoting",
      "review_diff",
    ),
    reading("diff", patch("large.diff", "django/db", "tests/migrations"), "quoting", "review_diff"),
    reading("PDF", copy("small.pdf", pdfs[0]!), "total revenue"),
    reading("PDF", copy("large.pdf", pdfs.at(-1)!), "total revenue"),
    reading(
      "table",
      made("small.csv", (path) => writeOrders(path, 1e5)),
      "refunded orders",
    ),
    reading(
      "table",
      made("large.csv", (path) => writeOrders(path, 5e7)),
      "refunded orders",
    ),
  ];
}
