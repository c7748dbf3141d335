// When each agent last connected. A small file for each, because the server notes it before it has loaded the database.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Connection } from "../../domain/usage/callers.ts";

export const connectionsFolder = (dataDir: string) => join(dataDir, "connections");

/** An agent must get its tools also where the data directory cannot be written, so a failure is passed over. */
export function noteConnection(dataDir: string, connection: Connection) {
  const folder = connectionsFolder(dataDir);
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    const name = connection.caller.replace(/[^a-z\d-]/g, (other) => `_${other.charCodeAt(0).toString(36)}`);
    writeFileSync(join(folder, `${name}.json`), JSON.stringify(connection), { mode: 0o600 });
  } catch {}
}
