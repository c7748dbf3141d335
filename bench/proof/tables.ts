import { readFileSync } from "node:fs";
import { join } from "node:path";
import Papa from "papaparse";
import { holds } from "./measures.ts";
import { unpack } from "./packages.ts";
import { project, quote, type Steps, type Task } from "./task.ts";

interface Question {
  readonly file: string;
  readonly prompt: string;
  readonly group: string;
  /** The column to add up. With none, rows are counted. */
  readonly sum?: string;
}

/** Model-written, on the two largest CSV files of vega-datasets. */
const QUESTIONS: Question[] = [
  { file: "zipcodes.csv", prompt: "Which state has the most zip codes, and how many?", group: "state" },
  {
    file: "birdstrikes.csv",
    prompt: "Which wildlife species caused the highest total repair cost?",
    group: "Wildlife Species",
    sum: "Cost Repair",
  },
];

function table(parent: string, csv: string, { file, prompt, group, sum }: Question): Task {
  const rows = Papa.parse<Record<string, string>>(csv, { header: true, skipEmptyLines: true }).data;
  const totals = [...Map.groupBy(rows, (row) => row[group]!)].map(([key, members]) => ({
    key,
    total: members.reduce((total, row) => total + (sum === undefined ? 1 : Number(row[sum])), 0),
  }));
  const best = totals.toSorted((a, b) => b.total - a.total)[0]!;

  const program = `import csv,collections
c=collections.Counter()
for r in csv.DictReader(open("${file}")):c[r["${group}"]]+=${sum === undefined ? 1 : `int(r["${sum}"])`}
print(c.most_common(3))`;
  const compute = { shell: `python3 -c ${quote(program)}` };
  return {
    kind: "table",
    name: file,
    prompt: `In ${file}: ${prompt}`,
    folder: project(parent, { [file]: csv }),
    bytes: Buffer.byteLength(csv),
    reached: (read) => holds(read, `${best.key} ${best.total}`),
    *plain(): Steps {
      yield { shell: `head -n 3 ${file}` };
      yield compute;
    },
    *bridged() {
      yield { tool: "summarize_context", input: { task: prompt, file_paths: [file] } };
      yield compute;
    },
  };
}

export function tableTasks(parent: string) {
  const source = project(parent, {});
  const members = QUESTIONS.map(({ file }) => `data/${file}`);
  unpack("vega-datasets", "3.2.1", source, members);
  return QUESTIONS.map((each) => table(parent, readFileSync(join(source, "data", each.file), "utf8"), each));
}
