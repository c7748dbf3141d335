// The process that lives as long as a run, and holds its MCP servers. They end when it closes their stdin.
import { rmSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { readRun } from "./record.ts";
import { FINISHED, recorder } from "./recorder.ts";

const ABANDONED_MS = 2 * 3_600_000;

const file = process.argv[2]!;
const { workspace } = readRun(file);
const handle = recorder(file);

function end() {
  rmSync(workspace, { recursive: true, force: true, maxRetries: 5 });
  process.exit();
}
const abandoned = setTimeout(end, ABANDONED_MS);

createServer(async (request, response) => {
  abandoned.refresh();
  try {
    const reply = await handle((await json(request)) as string[]);
    response.end(reply, reply === FINISHED ? end : undefined);
  } catch (error) {
    response.writeHead(400).end((error as Error).message);
  }
}).listen(join(workspace, "socket"), () => process.send?.("ready"));
