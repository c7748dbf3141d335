import { Context, type Effect } from "effect";

/** The person at the terminal. */
export class Dialog extends Context.Service<
  Dialog,
  {
    /** With nobody there to answer, the answer is no. */
    confirm(question: string, suggested: boolean): Effect.Effect<boolean>;
    /** Whether a question found the input closed. */
    readonly unanswered: Effect.Effect<boolean>;
    /** A line that the next one replaces. Where that cannot be done, one is printed for each new `stage`. */
    progress(line: string, stage: number): Effect.Effect<void>;
    readonly endProgress: Effect.Effect<void>;
  }
>()("lab/Dialog") {}
