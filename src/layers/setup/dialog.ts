import { createInterface, type Interface } from "node:readline";
import { Effect, Layer } from "effect";
import { Dialog } from "../../services/setup.ts";

const { stdin, stdout } = process;

/** Reads whole lines, so that answers may be typed or piped alike. */
export const dialogLayer = Layer.effect(
  Dialog,
  Effect.gen(function* () {
    let reader: Interface | undefined;
    let answers: AsyncIterator<string> | undefined;
    let unanswered = false;
    let shownStage: number | undefined;
    yield* Effect.addFinalizer(() => Effect.sync(() => reader?.close()));

    const confirm = async (question: string, suggested: boolean): Promise<boolean> => {
      reader ??= createInterface({ input: stdin, terminal: false });
      answers ??= reader[Symbol.asyncIterator]();
      stdout.write(`${question} ${suggested ? "[Y/n]" : "[y/N]"} `);
      const line = await answers.next();
      if (line.done || !stdin.isTTY) stdout.write(`${line.done ? "no answer" : line.value}\n`);
      unanswered ||= line.done === true;
      if (line.done) return false;
      const answer = line.value.trim();
      if (answer === "") return suggested;
      return /^(?:y|yes|n|no)$/i.test(answer) ? /^y/i.test(answer) : confirm(question, suggested);
    };

    return Dialog.of({
      confirm: (question, suggested) => Effect.promise(() => confirm(question, suggested)),
      isPerson: stdin.isTTY,
      unanswered: Effect.sync(() => unanswered),
      progress: (line, stage) =>
        Effect.sync(() => {
          if (stdout.isTTY) stdout.write(`\r${line.slice(0, stdout.columns - 1)}\u001b[K`);
          else if (stage !== shownStage) stdout.write(`${line}\n`);
          shownStage = stage;
        }),
      endProgress: Effect.sync(() => {
        if (stdout.isTTY && shownStage !== undefined) stdout.write("\n");
        shownStage = undefined;
      }),
    });
  }),
);
