// Takes an agent's steps for it, and writes each one down.
import { randomBytes } from "node:crypto";
import { cpSync, existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Client } from "@modelcontextprotocol/sdk/client/index.js";
import type { CallToolResult } from "@modelcontextprotocol/sdk/types.js";
import { askForNotes, briefing } from "./briefing.ts";
import { type Attempt, isOurs, readRun, type Step, writeRun } from "./record.ts";
import { connect, runShell, STEP_TIMEOUT_MS } from "./workspace.ts";

export const FINISHED = "The run is over. Thank you.";
const suffix = () => randomBytes(2).toString("hex");

/** Returns the handler of the agent's commands. It throws what it refuses, and a refusal is not a step. */
export function recorder(file: string) {
  const run = readRun(file);
  // A step uses up its task's key, and only its reply holds the next: so no two steps can be sent unread.
  const keys = new Map(run.tasks.map(({ id }) => [id, id]));
  const servers = new Map<string, Client>();

  function taskOf(key: string) {
    const task = run.tasks.find(({ id }) => id === key.split("-")[0]);
    if (!task) throw new Error(`There is no task "${key}".`);
    return task;
  }

  function spend(key: string) {
    const task = taskOf(key);
    if (task.answer !== undefined) throw new Error(`${task.id} is already answered.`);
    if (keys.get(task.id) !== key)
      throw new Error(`${key} is not the current key. Read the last reply first: again ${task.id}`);
    keys.delete(task.id);
    return task;
  }

  function folderOf({ id, material }: Attempt) {
    const folder = join(run.workspace, "tasks", id, "project");
    if (!existsSync(folder)) cpSync(material, folder, { recursive: true, verbatimSymlinks: true });
    return folder;
  }

  function lastReply({ id, steps, answer }: Attempt) {
    if (answer === undefined && !keys.has(id)) throw new Error(`The step of ${id} is still running.`);
    const next = answer === undefined ? `next key ${keys.get(id)}` : "answered";
    return `=== ${id}, ${next} ===\n${steps.at(-1)?.output.trimEnd() ?? "No step yet."}`;
  }

  async function step(key: string, tool: string, input: string, act: (task: Attempt) => Promise<Partial<Step>>) {
    const task = spend(key);
    const result = await act(task).catch((error: Error) => ({ output: error.message }));
    task.steps.push({ tool, input, output: "", images: 0, ...result });
    keys.set(task.id, `${task.id}-${suffix()}`);
    writeRun(file, run);
    return lastReply(task);
  }

  function textOf(part: CallToolResult["content"][number]) {
    if (part.type !== "image") return part.type === "text" ? part.text : JSON.stringify(part);
    const path = join(run.workspace, "tmp", `${suffix()}.${part.mimeType.split("/")[1]}`);
    writeFileSync(path, part.data, "base64");
    return `[A picture. You may open it with your own viewer: ${path}]`;
  }

  function call(key: string, name: string, json: string) {
    if (!run.product) throw new Error("This run has no MCP tools.");
    const request = { name, arguments: JSON.parse(json) };
    return step(key, name, JSON.stringify(request.arguments), async (task) => {
      const server = servers.get(task.id) ?? (await connect(run.workspace, folderOf(task)));
      servers.set(task.id, server);
      const { content } = (await server.callTool(request, undefined, { timeout: STEP_TIMEOUT_MS })) as CallToolResult;
      return { output: content.map(textOf).join("\n"), images: content.filter(({ type }) => type === "image").length };
    });
  }

  const shell = (key: string, command: string) =>
    step(key, "shell", command, async (task) => ({ output: await runShell(run.workspace, folderOf(task), command) }));

  async function answer(key: string, text: string) {
    const task = spend(key);
    task.answer = text;
    writeRun(file, run);
    await servers.get(task.id)?.close();
    return `${task.id} is answered.`;
  }

  function note(id: string, text: string) {
    const task = taskOf(id);
    if (task.answer === undefined) throw new Error(`Answer ${task.id} first.`);
    task.note = text;
    writeRun(file, run);
    return `${task.id} is noted.`;
  }

  function finish() {
    const open = run.tasks.filter((task) => task.answer === undefined).map(({ id }) => id);
    if (open.length > 0) throw new Error(`Not answered yet: ${open.join(", ")}.`);
    const unnoted = run.tasks.filter((task) => task.steps.some(isOurs) && task.note === undefined).map(({ id }) => id);
    return run.product && unnoted.length > 0 ? askForNotes(run, unnoted) : FINISHED;
  }

  const commands: Record<string, (...args: string[]) => string | Promise<string>> = {
    briefing: () => briefing(run),
    sh: shell,
    call,
    answer,
    again: (id) => lastReply(taskOf(id)),
    note,
    finish,
    stop: () => FINISHED,
  };

  return async ([name = "briefing", ...args]: readonly string[]) => {
    const command = Object.hasOwn(commands, name) ? commands[name] : undefined;
    if (!command) throw new Error(`There is no command "${name}". Run briefing.`);
    if (args.length !== command.length || args.some((arg) => arg.trim() === ""))
      throw new Error(`${name} takes ${command.length} arguments, none empty. Quote one that has spaces.`);
    return command(...args);
  };
}
