// Each of the tools' arguments, `run --ask` and the hooks, on a small and a large input, beside the nearest shell command.
// LAB_BENCH_CASES=TEXT runs the rows whose name and size hold the text.
import { execSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { scratch } from "../../test/support/scratch.ts";
import { inputsOf, type Size, SIZES } from "../features/inputs.ts";
import { cpuMs, printTable, treeCpuMs } from "../support/measure.ts";

const REPEATS = 3;

type Call = readonly [tool: string, input: object];

interface Feature {
  folder?: "code" | "package" | "history";
  /** The call whose reply is expanded. It is not timed. */
  before?: Call;
  call?: Call;
  /** The arguments of `localagentbridge`. ID stands for the id of `before`, and PNG for a new file. */
  command: string[];
  stdin?: () => object;
  shell?: string;
  /** A reply that lacks this has not done the job. */
  answer: RegExp;
}

const asking = (task: string, file: string, more = {}): Call => [
  "summarize_context",
  { task, file_paths: [file], ...more },
];
const finding = (symbols: string[], more = {}): Call => ["find_relevant_context", { symbols, ...more }];

const imageOf = (file: string, page: number): Feature => ({
  before: asking("cargo", file),
  call: ["expand", { page, image: true }],
  command: ["expand", "ID", "--page", `${page}`, "--image", "PNG"],
  shell: `pdftoppm -png -scale-to 1400 -f ${page} -l ${page} ${file}`,
  answer: /as an image/,
});

function featuresOf({ library, calls: [from = "", to = ""], lines }: Size, files: string): Record<string, Feature> {
  const sql = "select port, sum(tons) as tons from t group by port order by port";
  const range = `notes.txt:${lines - 20}-${lines + 1}`;
  const hook = (event: object) => () => ({ cwd: files, ...event });
  return {
    max_bytes: {
      call: asking("lighthouse cargo", "notes.txt", { max_bytes: 30_000 }),
      command: ["ask", "lighthouse cargo", "notes.txt", "--max-bytes", "30000"],
      shell: "rg -ic 'lighthouse|cargo' notes.txt",
      answer: /lit at dusk/,
    },
    ranges: {
      before: asking("lighthouse", "notes.txt"),
      call: ["expand", { ranges: ["notes.txt:1-3", range] }],
      command: ["expand", "ID", "--range", "notes.txt:1-3", "--range", range],
      shell: `sed -n '1,3p;${lines - 20},$p' notes.txt`,
      answer: /lit at dusk/,
    },
    pages: {
      call: ["summarize_context", { file_paths: ["guide.pdf"], pages: "7" }],
      command: ["ask", "--pages", "7", "guide.pdf"],
      shell: "pdftotext -f 7 -l 7 guide.pdf -",
      answer: /Part 7/,
    },
    image: imageOf("guide.pdf", 7),
    "image with a screenshot": imageOf("figure.pdf", 1),
    symbols: {
      folder: "code",
      call: finding([to]),
      command: ["find", "--symbol", to],
      shell: `rg -nw ${to} .`,
      answer: /definition/,
    },
    trace: {
      folder: "code",
      call: finding([from, to], { trace: true, max_bytes: 12_000 }),
      command: ["find", "--trace", "--symbol", from, "--symbol", to, "--max-bytes", "12000"],
      shell: `rg -nw '${from}|${to}' .`,
      answer: /hop/,
    },
    history: {
      folder: "history",
      call: finding(["dues"], { history: true }),
      command: ["find", "--history", "--symbol", "dues"],
      shell: "git log -n 100 -L1,3:dues.js",
      answer: /return tons/,
    },
    package: {
      folder: "package",
      call: finding([to], { package: library }),
      command: ["find", "--package", library, "--symbol", to],
      shell: `rg -nw ${to} node_modules/${library}`,
      answer: /definition/,
    },
    sql: {
      call: ["summarize_context", { file_paths: ["ships.csv"], sql }],
      command: ["ask", "--sql", sql, "ships.csv"],
      shell: "awk -F, '{ tons[$2] += $3 } END { for (port in tons) print port, tons[port] }' ships.csv",
      answer: /anchor/,
    },
    "since, until": {
      call: asking("What happened?", "access.log", { since: "09:30", until: "09:45" }),
      command: ["ask", "What happened?", "access.log", "--since", "09:30", "--until", "09:45"],
      shell: `awk '$4 >= "[01/Mar/2027:09:30" && $4 < "[01/Mar/2027:09:46"' access.log`,
      answer: /" 503 /,
    },
    baseline: {
      call: ["analyze_test_output", { file_paths: ["bad.log"], baseline: "good.log" }],
      command: ["ask", "Why did it fail?", "bad.log", "--baseline", "good.log"],
      shell: `awk '{ sub(/ \\(.*/, "") } NR == FNR { good[$0]; next } !($0 in good)' good.log bad.log`,
      answer: /v1\.4\.0/,
    },
    "run --ask": {
      command: ["run", "--ask", "lighthouse", "--", "cat", "ships.json"],
      shell: "cat ships.json | rg -C 2 lighthouse",
      answer: /lighthouse/,
    },
    "hook before a command": {
      command: ["hook", "codex"],
      stdin: hook({ tool_name: "Bash", tool_input: { command: "go test ./..." } }),
      answer: /updatedInput/,
    },
    "hook after a long result": {
      command: ["hook", "codex"],
      stdin: () => {
        const text = readFileSync(join(files, "bad.log"), "utf8");
        return hook({ tool_name: "mcp__ci__log", tool_response: { content: [{ text }] } })();
      },
      answer: /want 4/,
    },
  };
}

/** The processor time of some work, whose output must hold the answer. */
async function spent(clock: () => number, answer: RegExp, work: () => string | Promise<string>, repeats = 1) {
  const before = clock();
  for (let round = 0; round < repeats; round++) {
    const output = await work();
    if (!answer.test(output)) throw new Error(`${answer} is not in: ${output.slice(0, 500)}`);
  }
  return Math.round((clock() - before) / repeats);
}

async function measure(root: string, { folder, before, call, command, stdin, shell, answer }: Feature) {
  const cwd = join(root, folder ?? "files");
  await using box = scratch({ env: { LAB_REPLY_FORMAT: "text" } });
  box.write({ "config.toml": "use_model = false\n" });
  box.env.LAB_CONFIG = join(box.project, "config.toml");
  const server = await box.connect({ cwd });
  const earlier = await server.raw(...(before ?? ["summarize_context", { task: "ready", text: "Ready." }]));
  const id = /id (\w+)$/m.exec(earlier)![1]!;

  const [ofServer, ofCommands] = [() => treeCpuMs(server.pid), () => cpuMs(process.pid, "children")];
  const viaMcp = call && (() => server.raw(call[0], { ...call[1], ...(before && { request_id: id }) }));
  const args = command.map((word) => ({ ID: id, PNG: join(box.root, "page.png") })[word] ?? word);
  const viaCli = async () => (await box.cli(args, { cwd, stdin: stdin ? JSON.stringify(stdin()) : "" })).stdout;
  const viaShell = shell && (() => String(execSync(shell, { cwd, maxBuffer: 2 ** 30 })));
  return {
    "first call": viaMcp ? await spent(ofServer, answer, viaMcp) : "",
    again: viaMcp ? await spent(ofServer, answer, viaMcp, REPEATS) : "",
    "command line": await spent(ofCommands, answer, viaCli),
    shell: viaShell ? await spent(ofCommands, /\S/, viaShell, REPEATS) : "",
  };
}

export default async function features() {
  if (process.platform !== "linux") return console.log("Processor time is read from /proc, on Linux only.\n");
  const rows = [];
  for (const [size, amounts] of Object.entries(SIZES)) {
    const root = await inputsOf(size, amounts);
    for (const [feature, own] of Object.entries(featuresOf(amounts, join(root, "files"))))
      if (`${feature} ${size}`.includes(process.env.LAB_BENCH_CASES ?? ""))
        rows.push({ feature, size, ...(await measure(root, own).catch(failed)) });
  }
  console.log(
    "Processor milliseconds, with child processes. The command line finds the caches that the server left.\n",
  );
  printTable(rows);
}

function failed(error: unknown) {
  process.exitCode = 1;
  return { failure: String(error).replaceAll(/\s+/g, " ") };
}
