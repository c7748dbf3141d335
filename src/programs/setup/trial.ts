import { resolve } from "node:path";
import { Clock, Console, Duration, Effect } from "effect";
import type { Reply } from "../../domain/reply/reply.ts";
import type { Launch } from "../../domain/setup/registration.ts";
import { Dialog, SetupError } from "../../services/setup.ts";
import { Trial } from "../../services/trial.ts";
import { printable } from "../reports/layout.ts";
import type { SetupOptions } from "./options.ts";

const QUESTION = "Why did the backup fail?";

/** The number keeps an earlier answer from coming out of the cache. */
const sample = (number: number) => `backup ${number} started\ncopied 412 files\nbackup failed: the disk is full\n`;

const verdictOn = ({ status, answer, reason, _routing }: Reply) => {
  if (status !== "ok") return `The evidence came back, with no answer from a model: ${reason ?? _routing?.reason}`;
  const model = _routing?.attempts?.at(-1)?.model;
  return model === undefined ? "The evidence came back." : `${model} answered: ${answer}`;
};

const offerMeasure = Effect.fnUntraced(function* (model: string, { yes, config }: SetupOptions) {
  const dialog = yield* Dialog;
  const args = ["--paired", "--model", model, ...(config === undefined ? [] : ["--config", resolve(config)])];
  const why = "Once it is measured, it writes prose only on the kinds of task that it gets right.";
  const question = `\nMeasure ${model} now? That takes about 50 calls like this one. ${why}`;
  if (dialog.isPerson && !yes && (yield* dialog.confirm(printable(question), false)))
    return yield* Trial.use((trial) => trial.runInView("benchmark", args));
  yield* Console.log(printable(`To measure ${model}, run: localagentbridge benchmark ${args.join(" ")}`));
});

/** One real call through the command that agents start. It also tells routing how fast the model is. */
export const trialCall = Effect.fnUntraced(function* (launch: Launch, options: SetupOptions) {
  yield* Console.log(`\nAsking the server, of a three-line log: ${QUESTION}`);
  // A routing hint makes the call wait for the model, but does not override `use_model = false`.
  const input = { task: QUESTION, text: sample(yield* Clock.currentTimeMillis), routing: { complexity: "simple" } };
  const [time, reply] = yield* Effect.timed(Trial.use((trial) => trial.call(launch, "summarize_context", input)));
  if (reply.status === "error") return yield* new SetupError({ message: `The call failed: ${reply.reason}` });
  yield* Console.log(printable(`${verdictOn(reply)}\nThat took ${Duration.toSeconds(time).toFixed(1)} s.`));
  const model = reply._routing?.attempts?.at(-1)?.model;
  if (model !== undefined && reply.status !== "unavailable") yield* offerMeasure(model, options);
});
