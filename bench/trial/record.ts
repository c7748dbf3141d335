// What a run leaves behind: one JSON file, rewritten after every step.
import { readFileSync, renameSync, writeFileSync } from "node:fs";

export interface Step {
  /** `shell`, or the name of an MCP tool. */
  readonly tool: string;
  readonly input: string;
  readonly output: string;
  readonly images: number;
}

export interface Attempt {
  readonly id: string;
  readonly prompt: string;
  /** The prepared folder, of which the run works on a copy. */
  readonly material: string;
  readonly steps: Step[];
  answer?: string;
  note?: string;
}

export interface Run {
  readonly name: string;
  /** A temporary folder for the run's home, its build of the product and its copies of the material. */
  readonly workspace: string;
  /** Only on the bridge's side. `presence` is what the product adds to every request. */
  readonly product?: { readonly build: string; readonly presence: string };
  readonly tasks: readonly Attempt[];
}

export const readRun = (file: string): Run => JSON.parse(readFileSync(file, "utf8"));

/** A tally may read the file at any moment, so it is replaced whole. */
export function writeRun(file: string, run: Run) {
  writeFileSync(`${file}.part`, JSON.stringify(run, undefined, 1));
  renameSync(`${file}.part`, file);
}

/** Whether the product wrote the step's reply, as an MCP tool or as a command. */
export const isOurs = ({ tool, input }: Step) => tool !== "shell" || /(?:^|[\s;&|(])localagentbridge\s/.test(input);
