// The peer on a clean table: DuckDB alone, with its own detection of the file's dialect and types.
import { DuckDBInstance } from "@duckdb/node-api";

const connection = await (await DuckDBInstance.create()).connect();
const groups = await connection.runAndReadAll("SELECT region, sum(amount) FROM read_csv($1) GROUP BY 1", [
  process.argv[2]!,
]);
const { userCPUTime, systemCPUTime, maxRSS } = process.resourceUsage();
const sum = groups.getRows().reduce((total, [, amount]) => total + Number(amount), 0);
console.log(JSON.stringify({ sum, mb: maxRSS / 1024, cpu: (userCPUTime + systemCPUTime) / 1e6 }));
