import { Effect, Result } from "effect";
import { Verdict } from "../../domain/reply/answer.ts";
import { clip } from "../../domain/reply/cut.ts";
import type { Facts, Opinion } from "../../domain/reply/facts.ts";
import { modelOfRole } from "../../domain/routing/candidates.ts";
import { blockFor } from "../../domain/routing/eligibility.ts";
import type { Role } from "../../domain/routing/vocabulary.ts";
import { InputError } from "../../services/fs.ts";
import { Settings } from "../../services/settings.ts";
import { Store } from "../../services/store.ts";
import { attempt, claimFor } from "./attempt.ts";
import type { Consult, Outcome } from "./call.ts";
import { recordOf } from "./draft.ts";
import { recorded } from "./recording.ts";
import { absence, type Survey, survey } from "./routing.ts";

/** Three opinions share the room of one answer. */
const OPINION_BYTES = 220;

const panelOf = ({ candidates, installed, conditions }: Survey, roles: ReadonlyArray<Role>) => [
  ...new Set(roles.flatMap((role) => modelOfRole(candidates, conditions.config, installed, role) ?? [])),
];

/** Why the panel cannot sit now, if it cannot. */
const obstacle = (state: Survey, roles: ReadonlyArray<Role>): Outcome | undefined => {
  const panel = panelOf(state, roles);
  if (panel.length < 2) {
    const reason = `Consensus needs two or three distinct models, and ${roles.join(" and ")} name ${panel.length}. See consensus_roles.`;
    return { status: "handoff", code: "too_few_models", reason };
  }
  for (const model of panel) {
    const block = blockFor(model, state.conditions, "second_opinion");
    if (!block) continue;
    const reason = `${model.name} ${block.reason}.`;
    return { status: "handoff", code: `${block.gate}_gate`, reason, explanation: `${reason} ${block.fix}` };
  }
  const absent = panel.map((model) => absence(state, model)).find(Boolean);
  return absent && { status: "unavailable", code: absent.code, reason: absent.message };
};

const tally = (opinions: ReadonlyArray<Opinion>, complete: boolean): Facts => {
  const verdicts = new Set(opinions.map(({ verdict }) => verdict));
  const unanimous =
    complete && verdicts.size === 1 && opinions.every(({ status }) => status === "ok" || status === "uncertain");
  return {
    verdict: unanimous ? [...verdicts][0] : "uncertain",
    opinions,
    agreement: unanimous ? "unanimous" : "mixed",
    verdict_counts: Object.fromEntries(
      Verdict.literals.map((name) => [name, opinions.filter(({ verdict }) => verdict === name).length]),
    ),
    codex_decides: true,
  };
};

/** Asks each role's model in turn. Each opinion is a call of its own, so that feedback can differ by model. */
export const consensus = (given: ReadonlyArray<Role> | undefined): Consult =>
  Effect.fnUntraced(function* ({ call, task, reading, publish }) {
    const config = yield* Settings;
    const store = yield* Store;
    const roles = given ?? config.consensus_roles;
    const opinions: Array<Opinion> = [];
    const sofar = (complete: boolean) => ({
      facts: opinions.length > 0 ? tally([...opinions], complete) : undefined,
      attempts: opinions.map(({ model, status }) => ({ model, status })),
    });

    while (true) {
      // Looked at again before each model: the user may lower the cap meanwhile.
      const state = yield* survey;
      const stop = obstacle(state, roles);
      if (stop) return { ...stop, ...sofar(false) };
      const model = panelOf(state, roles)[opinions.length];
      if (!model) break;

      const result = yield* recorded(
        call.name,
        Effect.fnUntraced(function* (id, record) {
          const claim = yield* claimFor({ call, task }, model, "One of a consensus.");
          yield* store.recordAttempt(claim);
          const { result } = yield* attempt({ call, reading }, model, claim);
          const answer = Result.getOrUndefined(result);
          const code =
            Result.isFailure(result) && !(result.failure instanceof InputError) ? result.failure.code : undefined;
          const by = { model: model.name, digest: claim.digest, callId: id };
          yield* record(recordOf({ status: answer ? "ok" : "handoff", code, by }));
          const text = answer?.text && clip(answer.text, OPINION_BYTES);
          opinions.push({
            request_id: id,
            model: model.name,
            status: code ?? "ok",
            verdict: answer?.verdict ?? "uncertain",
            answer: text,
          });
          return result;
        }),
        { kind: "opinion", taskId: task.id, parentId: call.id, model: model.name },
      );
      if (Result.isFailure(result) && result.failure._tag === "BackendUnavailable") {
        return { ...sofar(false), status: "unavailable", code: result.failure.code, reason: result.failure.message };
      }
      yield* publish({ ...sofar(false), status: "pending" });
    }

    if (opinions.some(({ status }) => status === "ok")) return { ...sofar(true), status: "ok" };
    return { ...sofar(true), status: "handoff", code: "uncertain", reason: "No model gave a usable opinion." };
  });
