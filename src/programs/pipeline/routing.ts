import { Effect, Result } from "effect";
import { sameModel } from "../../domain/model/installed.ts";
import { type Candidate, candidatesOf, roleDefault } from "../../domain/routing/candidates.ts";
import { decide } from "../../domain/routing/decide.ts";
import type { Conditions } from "../../domain/routing/eligibility.ts";
import { InputError } from "../../services/fs.ts";
import { missingModel, OllamaService } from "../../services/ollama.ts";
import { Settings } from "../../services/settings.ts";
import { Store } from "../../services/store.ts";
import { type Call, kindOf, type Task } from "./call.ts";

/** The models and the gates as they stand now. With the backend down, `backend` says why and nothing is installed. */
export const survey = Effect.gen(function* () {
  const config = yield* Settings;
  const store = yield* Store;
  const backend = yield* Effect.result((yield* OllamaService).installed);
  const installed = Result.getOrElse(backend, () => []);
  const candidates = candidatesOf(config, installed);
  const saved = yield* store.savedCap;
  const digests = candidates.flatMap((model) => model.installed?.digest ?? []);
  const conditions: Conditions = {
    config,
    cap: saved ?? config.adaptive.default_cap,
    capIsChosen: saved !== undefined || config.cap_is_set,
    history: digests.length === 0 ? [] : yield* store.history([...new Set(digests)]),
    measures: digests.length === 0 ? [] : yield* store.measures,
  };
  return { backend, installed, candidates, conditions };
});

export type Survey = Effect.Success<typeof survey>;

/** Why a model cannot be asked: the backend is down, or does not have it. */
export const absence = ({ backend, conditions }: Survey, model: Candidate) =>
  Result.isFailure(backend)
    ? backend.failure
    : model.installed
      ? undefined
      : missingModel(model.name, conditions.config.provider);

export const route = ({ candidates, conditions, installed }: Survey, call: Call, task: Task, inputChars: number) => {
  const { tool, args } = call;
  const role = conditions.config.routes[tool];
  const request = {
    tool,
    kind: kindOf(call),
    role,
    roleDefault: roleDefault(conditions.config, installed, role),
    hints: args.routing ?? {},
  };
  return decide(candidates, { ...request, ...task, inputChars }, conditions);
};

/** A new task, or the one that `previous_request_id` continues, with what it has spent in any process. */
export const taskOf = Effect.fnUntraced(
  function* ({ id, args }: Call): Effect.fn.Return<Task, { readonly message: string }, Store | Settings> {
    const previous = args.routing?.previous_request_id;
    if (previous === undefined) return { id, attemptsSpent: 0, strengthTried: 0 };
    const store = yield* Store;
    const earlier = yield* store.findCall(previous);
    if (!earlier)
      return yield* Effect.fail({ message: "routing.previous_request_id is not the request_id of any call." });

    const attempts = yield* store.attemptsOf(earlier.taskId);
    // An answer from the cache spent no attempt, but its model is still the one to beat.
    const answered = candidatesOf(yield* Settings, []).filter(
      ({ name }) => earlier.model && sameModel(name, earlier.model),
    );
    const strengthTried = Math.max(0, ...[...attempts, ...answered].map(({ strength }) => strength));
    return { id: earlier.taskId, attemptsSpent: attempts.length, strengthTried };
  },
  Effect.mapError(({ message }) => new InputError({ message })),
);
