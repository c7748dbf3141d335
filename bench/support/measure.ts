import { mkdirSync, readdirSync, readFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Where corpora, peers and generated inputs are kept between runs, outside the project. */
export function benchFolder(name: string) {
  const folder = join(process.env.LAB_BENCH_DIR ?? join(tmpdir(), "lab-bench"), name);
  mkdirSync(folder, { recursive: true });
  return folder;
}

export const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1]!;

/** Milliseconds of one run. */
export async function time(run: () => unknown) {
  const start = performance.now();
  await run();
  return performance.now() - start;
}

/** The median milliseconds of each contender, run in turns so that a busy machine slows all alike. */
export async function race<Name extends string>(rounds: number, contenders: Record<Name, () => unknown>) {
  const entries = Object.entries<() => unknown>(contenders).map(([name, run]) => ({
    name,
    run,
    times: [] as number[],
  }));
  for (let round = 0; round < rounds; round++) for (const { run, times } of entries) times.push(await time(run));
  return Object.fromEntries(entries.map(({ name, times }) => [name, median(times)])) as Record<Name, number>;
}

/** Resident megabytes of a live process, at its peak or now. Linux only. */
export function memoryMb(pid: number, field: "VmHWM" | "VmRSS" = "VmHWM") {
  return Number(new RegExp(`${field}:\\s+(\\d+)`).exec(readFileSync(`/proc/${pid}/status`, "utf8"))![1]) / 1024;
}

/** Milliseconds of processor time: of a process and its threads, or of the children that it has waited for. Linux only. */
export function cpuMs(pid: number, whose: "own" | "children" = "own") {
  const fields = readFileSync(`/proc/${pid}/stat`, "utf8")
    .split(") ")[1]!
    .split(" ")
    .slice(whose === "own" ? 11 : 13);
  return (Number(fields[0]) + Number(fields[1])) * 10;
}

/** A live process, and those below it. Linux only. */
export const withChildren = (pid: number): number[] => [
  pid,
  ...readdirSync(`/proc/${pid}/task`)
    .flatMap((task) => readFileSync(`/proc/${pid}/task/${task}/children`, "utf8").match(/\d+/g) ?? [])
    .flatMap((child) => withChildren(Number(child))),
];

/** `cpuMs` of a process and of all that it has started. */
export const treeCpuMs = (pid: number) =>
  withChildren(pid).reduce((sum, each) => sum + cpuMs(each) + cpuMs(each, "children"), 0);

const cell = (value: unknown) =>
  typeof value === "number" && !Number.isInteger(value) ? String(Number(value.toPrecision(3))) : String(value);

/** Prints rows as a Markdown table, ready for the manual. */
export function printTable(rows: Array<Record<string, string | number>>) {
  const columns = [...new Set(rows.flatMap(Object.keys))];
  const lines = [columns, columns.map(() => "---"), ...rows.map((row) => columns.map((name) => cell(row[name] ?? "")))];
  console.log(`${lines.map((line) => `| ${line.join(" | ")} |`).join("\n")}\n`);
}
