import type { scratch } from "../../test/support/scratch.ts";

export type Box = ReturnType<typeof scratch>;

/** The product under the caps, in a scratch project. Each function gives the text that a user would see. */
export interface Capped {
  box: Box;
  /** Calls a tool of a server, which is started at the first call. An error is a reply like any other. */
  call(tool: string, input: object): Promise<string>;
  /** The process of that server. */
  pid(): Promise<number | undefined>;
  /** Runs `localagentbridge ARGS` to its end, for its output and errors. */
  cli(args: string[], options?: { stdin?: string }): Promise<string>;
}

/** One input at or past a limit that the manual states. */
export interface Trial {
  /** The limit, and on which side of it the input lies. */
  name: string;
  /** Writes the input. It is not timed. */
  prepare?(box: Box): unknown;
  run(product: Capped): Promise<string>;
  /** What the text must hold: the right answer below a limit, the cause past it. */
  expect: RegExp;
  /** The cap on time, where the job is more than a refusal. */
  seconds?: number;
}
