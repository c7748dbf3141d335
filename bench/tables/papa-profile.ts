// The peer that a Node tool would use: Papa Parse, streaming, with each column's empty cells and numeric figures.
import { createReadStream } from "node:fs";
import Papa from "papaparse";

const columns = new Map<string, { empty: number; sum: number; min: number; max: number }>();

function add(name: string, cell: unknown) {
  let column = columns.get(name);
  if (!column) columns.set(name, (column = { empty: 0, sum: 0, min: Infinity, max: -Infinity }));
  if (cell === null) column.empty++;
  if (typeof cell !== "number") return;
  column.sum += cell;
  column.min = Math.min(column.min, cell);
  column.max = Math.max(column.max, cell);
}

Papa.parse<Record<string, unknown>>(createReadStream(process.argv[2]!, "utf8"), {
  header: true,
  dynamicTyping: true,
  skipEmptyLines: true,
  chunk({ data }) {
    for (const row of data) for (const name in row) add(name, row[name]);
  },
  complete() {
    const { maxRSS, userCPUTime, systemCPUTime } = process.resourceUsage();
    const cpu = (userCPUTime + systemCPUTime) / 1e6;
    console.log(JSON.stringify({ sum: columns.get("amount")?.sum, mb: maxRSS / 1024, cpu }));
  },
});
