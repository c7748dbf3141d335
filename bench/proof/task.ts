import { createHash } from "node:crypto";
import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import { writeFiles } from "../../test/support/scratch.ts";

export type Move = { readonly shell: string } | { readonly tool: string; readonly input: object };

/** An agent's steps. Each `yield` gives back what the model then reads; the run ends once the needed lines are there. */
export type Steps<Result = void> = Generator<Move, Result, string>;

export interface Task {
  readonly kind: string;
  readonly name: string;
  readonly prompt: string;
  readonly folder: string;
  /** The size of the material, if it is one text or file. */
  readonly bytes?: number;
  /** Whether all that the model has read holds the needed lines. */
  readonly reached: (read: string) => boolean;
  readonly plain: () => Steps;
  readonly bridged: () => Steps;
  /** Whether the bridge's side has `setup --hooks`. */
  readonly hooks?: boolean;
}

/** The size from which the policy tells an agent to call the bridge. */
export const LARGE_BYTES = 10_000;

const hash = (id: string) => createHash("sha256").update(id).digest("hex");

/** The rule that chooses all material: the order of the ids' SHA-256, with no two cases from one source. */
export function draw<A extends { id: string }>(count: number, cases: readonly A[], source = (each: A) => each.id) {
  const ordered = cases.toSorted((a, b) => (hash(a.id) < hash(b.id) ? -1 : 1));
  return [...Map.groupBy(ordered, source).values()].slice(0, count).map(([first]) => first!);
}

export function project(parent: string, files: Record<string, string | Uint8Array>) {
  const folder = mkdtempSync(join(parent, "project-"));
  writeFiles(folder, files);
  return folder;
}

export const quote = (text: string) => `'${text.replaceAll("'", `'\\''`)}'`;

/** Asks for more of `reply`, which may be a tool's or the digest of a run. An error has no id, and no more. */
export function* expand(reply: string, input: object = {}): Steps<string> {
  const ids = /\b(?:[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|run-[\da-z]{10})\b/g;
  const last = reply.match(ids)?.at(-1);
  return last === undefined ? "" : yield { tool: "expand", input: { request_id: last, ...input } };
}

/** The policy's order: call the tool, expand its reply, then look directly. */
export function* toolFirst(move: Move, direct: () => Steps): Steps {
  yield* expand(yield move);
  yield* direct();
}
