import type { CallView } from "../../domain/dashboard/calls.ts";
import { words } from "../format.ts";

function sentenceOf({ state, reason, cached, attempts }: CallView) {
  if (state === "stale") return "Its process stopped or fell silent before the model finished.";
  if (state === "running") return undefined;
  if (state === "error") return "The agent was told why. That is not recorded, since it may name your files.";
  if (state === "cancelled") return "The agent stopped waiting for it.";
  if (reason) return `${words(reason)}. The agent still got the evidence.`;
  if (cached) return "The answer came from the cache.";
  return attempts.length === 0 && state === "ok" ? "Code selected the evidence, and no model was asked." : undefined;
}

/** Why a call ended as it did, where its attempts do not say. */
export function Outcome({ call }: { call: CallView }) {
  const sentence = sentenceOf(call);
  return sentence ? <p class="outcome">{sentence}</p> : null;
}
