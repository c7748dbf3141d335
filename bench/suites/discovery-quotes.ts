// What a text reply quotes: the lines that a fix changed, and the known hops of a flow.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { scratch } from "../../test/support/scratch.ts";
import { type Case, corpora, readCases, scorer } from "../discovery/corpora.ts";
import { attempt, fixesIn, git, quotedLines, quotesChange } from "../discovery/fixes.ts";
import { printTable } from "../support/measure.ts";

const FIXES_EACH = 25;
const TEXT = { LAB_REPLY_FORMAT: "text" };
const mean = (values: number[]) => values.reduce((a, b) => a + b, 0) / values.length;

type Box = ReturnType<typeof scratch>;

async function changedLines(box: Box, name: string, root: string, cases: Case[], prepare?: (asked: Case) => boolean) {
  const { judge } = await scorer();
  const { raw, close } = await box.connect({ cwd: root, env: TEXT });
  const rows = [];
  for (const asked of cases) {
    if (prepare?.(asked) === false) continue;
    const ask = (max_bytes: number) => raw("find_relevant_context", { task: asked.task, use_model: false, max_bytes });
    const [small, large] = [await ask(3000), await ask(10_000)];
    const paths = Array.from(small.matchAll(/^== ([^\s(:]+)/gm), ([, path]) => path);
    rows.push([Number(quotesChange(asked, small)), Number(quotesChange(asked, large)), judge(asked, paths).ndcg10]);
  }
  await close();
  const [small, large, ndcg] = [0, 1, 2].map((column) => mean(rows.map((row) => row[column])));
  return { repository: name, cases: rows.length, "in 3,000 bytes": small, "in 10,000": large, "NDCG@10": ndcg };
}

/** Each git clone in `LAB_BENCH_CLONES`, asked for its own fixes. The clones are left as they are. */
async function fixesOfClones(box: Box, folder: string) {
  const rows = [];
  for (const name of readdirSync(folder)) {
    const root = join(box.root, name);
    git(box.root, "clone", "-q", "--shared", join(folder, name), root);
    const cases = fixesIn(root, FIXES_EACH);
    const parents = new Map(cases.map(({ id, parent }) => [id, parent]));
    const checkOut = ({ id }: Case) => attempt(() => git(root, "checkout", "-qf", parents.get(id)!)) !== undefined;
    rows.push(await changedLines(box, name, root, cases, checkOut));
  }
  return rows;
}

interface Trace {
  corpus: string;
  task: string;
  symbols?: string[];
  /** Each is a path, a space and a function's name. */
  hops: string[];
  isHeldOut?: boolean;
}

/** A hop counts if an entry is headed with it and its file, and a quoted line of that file has its name. */
function quotesHop(reply: string, hop: string) {
  const [path, name] = hop.split(" ");
  let file = "";
  const isHeaded = Array.from(reply.matchAll(/^== ([^\s(]+)? ?\(([^;)]+)/gm)).some(
    ([, own, symbol]) => (file = own ?? file) === path && symbol!.split(/\.|::/).at(-1) === name,
  );
  return isHeaded && quotedLines(reply).some((line) => line.path === path && line.text.includes(name!));
}

async function traces(box: Box) {
  const lines = readFileSync(join(import.meta.dirname, "..", "discovery", "traces.jsonl"), "utf8")
    .trim()
    .split("\n");
  const all: Trace[] = lines.map((line) => JSON.parse(line));
  const rows = [];
  for (const { name, root } of corpora().filter(({ name }) => all.some(({ corpus }) => corpus === name))) {
    const { raw, close } = await box.connect({ cwd: root, env: TEXT });
    for (const { task, symbols, hops, isHeldOut } of all.filter(({ corpus }) => corpus === name)) {
      const reply = await raw("find_relevant_context", { task, symbols, trace: true, max_bytes: 12_000 });
      const set = `${isHeldOut ? "held out" : "tuned on"}`;
      rows.push({
        set,
        share: mean(hops.map((hop) => Number(quotesHop(reply, hop)))),
        bytes: Buffer.byteLength(reply),
      });
    }
    await close();
  }
  return Array.from(
    Map.groupBy(rows, ({ set }) => set),
    ([set, own]) => ({
      traces: set,
      cases: own.length,
      "hops quoted": mean(own.map(({ share }) => share)),
      bytes: Math.round(mean(own.map(({ bytes }) => bytes))),
    }),
  );
}

export default async function () {
  await using box = scratch();
  console.log("The share of known hops that a trace quotes in 12,000 bytes. The hops are model-labelled.\n");
  printTable(await traces(box));
  const rows = [];
  for (const { name, root } of corpora()) {
    const issues = readCases().filter(({ corpus, kind }) => corpus === name && kind === "issue");
    if (issues.length > 0) rows.push(await changedLines(box, `${name} (issues)`, root, issues));
  }
  if (process.env.LAB_BENCH_CLONES) rows.push(...(await fixesOfClones(box, process.env.LAB_BENCH_CLONES)));
  console.log("The share of fixes of which a changed line is quoted.\n");
  printTable(rows);
}
