import { Clock, Console, Duration, Effect } from "effect";
import type { Reply } from "../../domain/reply/reply.ts";
import type { Launch } from "../../domain/setup/registration.ts";
import { SetupError } from "../../services/setup.ts";
import { Trial } from "../../services/trial.ts";
import { printable } from "../reports/layout.ts";

const QUESTION = "Why did the backup fail?";

/** The number keeps an earlier answer from coming out of the cache. */
const sample = (number: number) => `backup ${number} started\ncopied 412 files\nbackup failed: the disk is full\n`;

const verdictOn = ({ status, answer, reason, _routing }: Reply) => {
  if (status !== "ok") return `The evidence came back, with no answer from a model: ${reason ?? _routing?.reason}`;
  const model = _routing?.attempts?.at(-1)?.model;
  return model === undefined ? "The evidence came back." : `${model} answered: ${answer}`;
};

/** One real call through the command that agents start. */
export const trialCall = Effect.fnUntraced(function* (launch: Launch) {
  yield* Console.log(`\nAsking the server, of a three-line log: ${QUESTION}`);
  const input = { task: QUESTION, text: sample(yield* Clock.currentTimeMillis) };
  const [time, reply] = yield* Effect.timed(Trial.use((trial) => trial.call(launch, "summarize_context", input)));
  if (reply.status === "error") return yield* new SetupError({ message: `The call failed: ${reply.reason}` });
  yield* Console.log(printable(`${verdictOn(reply)}\nThat took ${Duration.toSeconds(time).toFixed(1)} s.`));
});
