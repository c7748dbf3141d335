// Seeded business tables, saved in the ways that people really save them.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import Papa from "papaparse";
import { seeded } from "../../test/support/seeded.ts";
import type { Material } from "./task.ts";

type Rows = Array<Record<string, string | number>>;

const DEPOTS = 60;
const YEAR_SECONDS = 365 * 86_400;
const moment = (seconds: number) => new Date(Date.UTC(2025, 0) + seconds * 1000).toISOString();

function freight(seed: number) {
  const { int, pick, chance } = seeded(seed);
  const depots = Array.from({ length: DEPOTS }, (_, at) => ({
    depot_id: `D${100 + at}`,
    region: pick(["Alpine", "Baltic", "Iberia", "Lowlands", "Nordic"]),
    docks: 2 + int(14),
  }));
  const shipments = Array.from({ length: 40_000 }, (_, at) => ({
    shipment_id: 700_000 + at,
    shipped_on: moment(int(YEAR_SECONDS)).slice(0, 10),
    depot_id: pick(depots).depot_id,
    carrier: pick(["Arden Freight", "Bluefin", "Corvo, Ltd", "Dunmore", "Eastway", "Fjordline"]),
    status: pick(["delivered", "delivered", "delivered", "delivered", "returned", "cancelled", "lost"]),
    weight_kg: chance(0.03) ? "" : (5 + int(9000)) / 10,
    days_late: chance(0.7) ? 0 : 1 + int(12),
    charge_eur: (800 + int(90_000)) / 100,
  }));
  return { depots, shipments };
}

/** `shipments.csv` and `depots.csv`, to be joined. */
export const freightFiles =
  (seed: number): Material =>
  (folder) => {
    for (const [name, rows] of Object.entries<Rows>(freight(seed)))
      writeFileSync(join(folder, `${name}.csv`), Papa.unparse(rows, { newline: "\n" }));
  };

/** A spreadsheet's export: a byte order mark, a title above the header, and CRLF. */
export const freightExport =
  (seed: number, file: string, delimiter: string, encoding: "utf8" | "utf16le"): Material =>
  (folder) => {
    const table = Papa.unparse(freight(seed).shipments, { delimiter });
    writeFileSync(join(folder, file), `\uFEFFShipment report 2025\r\nAll depots\r\n\r\n${table}\r\n`, encoding);
  };

export const freightDatabase =
  (seed: number): Material =>
  (folder) => {
    using database = new DatabaseSync(join(folder, "freight.db"));
    database.exec("BEGIN");
    for (const [name, rows] of Object.entries<Rows>(freight(seed))) {
      const columns = Object.keys(rows[0]!);
      database.exec(`CREATE TABLE ${name} (${columns.join()})`);
      const insert = database.prepare(`INSERT INTO ${name} VALUES (${columns.map(() => "?").join()})`);
      for (const row of rows) insert.run(...Object.values(row).map((value) => (value === "" ? null : value)));
    }
    database.exec("COMMIT");
  };

/** `builds.jsonl`: one nested record for each build. */
export const buildRecords =
  (seed: number): Material =>
  (folder) => {
    const { int, pick } = seeded(seed);
    const builds = Array.from({ length: 25_000 }, (_, id) => ({
      id,
      started: moment(int(YEAR_SECONDS)),
      project: { team: pick(["billing", "growth", "mobile", "search"]), name: `service-${int(40)}` },
      runner: { os: pick(["linux", "linux", "macos", "windows"]), cores: pick([2, 4, 8]) },
      result: pick(["passed", "passed", "passed", "failed", "timed_out"]),
      duration_s: 20 + int(1800),
    }));
    writeFileSync(join(folder, "builds.jsonl"), builds.map((build) => `${JSON.stringify(build)}\n`).join(""));
  };
