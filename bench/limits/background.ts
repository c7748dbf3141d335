import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { freePort } from "../../test/support/ollama.ts";
import type { Capped } from "./trial.ts";

const TRIES = 200;

/** Starts a command that runs until the trial ends, and waits until its port answers. */
export async function serving({ box, cli }: Capped, startOn: (port: number) => { args: string[]; otelPort: number }) {
  const port = await freePort();
  const { args, otelPort } = startOn(port);
  const config = join(box.root, "config.toml");
  writeFileSync(config, `[monitor]\notel_port = ${otelPort}\n`);
  void cli([...args, "--config", config]);
  const origin = `http://127.0.0.1:${port}`;
  for (let tries = 0; tries < TRIES && !(await fetch(origin).catch(() => {})); tries++) await sleep(50);
  return origin;
}

export const statusAndBody = async (response: Response) => `${response.status} ${await response.text()}`;
