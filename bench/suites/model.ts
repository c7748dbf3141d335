// The largest real model: the seven examples, a second question against the first, and a prompt sized to its speed.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { rowsOf } from "../../test/support/bridge.ts";
import { examples } from "../../test/support/examples.ts";
import { repository, scratch } from "../../test/support/scratch.ts";
import { printTable, time } from "../support/measure.ts";
import { realModels } from "../support/real-models.ts";

const QUESTIONS = ["Are proxy variables obeyed?", "What are tokens replaced by?", "Does the server open a port?"];
const PACED_QUESTIONS = ["How many attempts does a task get by default?", "Which port does the collector listen on?"];

export default async function model() {
  await using ollama = await realModels();
  const name = ollama.names.at(-1);
  if (!name) return;
  const config = `model = "${name}"\nsource_root = ${JSON.stringify(repository)}\nwait_seconds = 900\ntimeout_seconds = 300\n`;
  await using box = scratch({ files: { "lab.toml": config }, env: { ...ollama.env, LAB_CONFIG: "lab.toml" } });
  let server = await box.connect();

  async function row(call: string, tool: string, input: object) {
    let reply = { status: "", _meta: { request_id: "" } } as Awaited<ReturnType<typeof server.call>>;
    const seconds = (await time(async () => (reply = await server.call(tool, input)))) / 1000;
    await sleep(200);
    const [tokens] = rowsOf(
      box,
      `SELECT prompt_tokens || ' + ' || output_tokens AS spent FROM attempts WHERE call_id = '${reply._meta.request_id}'`,
    );
    const said = [
      reply.verdict,
      reply.answer,
      ...(reply.findings ?? []).map(({ claim }: { claim: string }) => claim),
      reply._routing?.reason,
    ];
    return {
      call,
      status: reply.status,
      seconds,
      tokens: String(tokens?.spent ?? ""),
      said: said.filter(Boolean).join(" / ").replace(/\s+/g, " "),
    };
  }

  console.log(`${name}\n`);
  const answers = [];
  for (const [tool, input] of Object.entries(examples)) answers.push(await row(tool, tool, input));
  printTable(answers);

  const text = readFileSync(join(repository, "docs", "security.md"), "utf8");
  const asked = [];
  for (const task of QUESTIONS) asked.push(await row(task, "summarize_context", { task, text }));
  printTable(asked.map((each) => ({ ...each, "against the first": each.seconds / asked[0]!.seconds })));

  console.log("A large input at the default wait_seconds, now that the model's speed is known.\n");
  await server.close();
  box.write({ "lab.toml": config.replace(/^wait_seconds.*\n/m, "") });
  server = await box.connect();
  const paced = [];
  for (const task of PACED_QUESTIONS) paced.push(await row(task, "summarize_context", { task, file_paths: ["docs"] }));
  printTable(paced);
}
