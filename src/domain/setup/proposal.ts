import { findInstalled, type InstalledModel, isCloudTag, sameModel } from "../model/installed.ts";
import { GIB } from "../routing/candidates.ts";

export const PROFILES = ["starter", "balanced", "quality"] as const;
export type Profile = (typeof PROFILES)[number];

export type Choice = { readonly profile: Profile } | { readonly model: string };

export interface Hardware {
  readonly memoryGib: number;
  /** What a GPU can hold; 0 with none. */
  readonly gpuGib: number;
}

/** A model's context and buffers, on top of its weights. */
const RESERVE_GIB = 2;
/** On a processor alone, a model with more weights than this answers too late to be waited for. */
const CPU_WEIGHTS_GIB = 5;
/** The weights of each profile's largest model. */
const PROFILE_GIB = { starter: 2.33, balanced: 8.67, quality: 12.85 };

const NOT_FOR_CHAT = /embed|rerank|minilm|whisper|guard|(?:^|\/)bge-|[:-]base\b/i;

export const isForChat = (name: string) => !NOT_FOR_CHAT.test(name);

/** These spend their whole output on thinking, whatever they are told. */
export const alwaysThinks = (name: string) =>
  ["qwen3:4b", "qwen3:30b", "qwen3:235b"].some((tag) => sameModel(tag, name)) ||
  /thinking|reasoning|deepseek-r1|qwq/i.test(name);

const isUsable = ({ name, remote }: InstalledModel) =>
  !remote && !isCloudTag(name) && isForChat(name) && !alwaysThinks(name);

/** The size of a billion parameters at four bits, which is how most models are downloaded. */
const BYTES_A_BILLION = 0.6e9;

/** The backend's figure, or else an estimate from a name such as `gpt-oss-120b` or `mixtral-8x7b`. 0 if neither tells. */
const bytesOf = ({ name, bytes, parametersB }: InstalledModel) => {
  const [, experts = 1, billions = 0] = /(?<![a-z\d.])(?:(\d+)x)?(\d+(?:\.\d+)?)b(?![a-z])/i.exec(name) ?? [];
  return bytes ?? (parametersB ?? Number(experts) * Number(billions)) * BYTES_A_BILLION;
};

const weightsLimitGib = ({ memoryGib, gpuGib }: Hardware) =>
  Math.max(gpuGib - RESERVE_GIB, Math.min(CPU_WEIGHTS_GIB, memoryGib * 0.75 - RESERVE_GIB));

interface Situation {
  readonly installed: ReadonlyArray<InstalledModel>;
  /** Unknown for a backend on another machine. */
  readonly hardware: Hardware | undefined;
  readonly modelsOf: (profile: Profile) => ReadonlyArray<string>;
}

/** What to run, and why: an installed profile that fits, else an installed model that fits, else a download that fits. */
export const propose = ({ installed, hardware, modelsOf }: Situation): { choice: Choice; reason: string } => {
  const limit = hardware ? weightsLimitGib(hardware) : Infinity;
  const fitting = PROFILES.filter((profile) => PROFILE_GIB[profile] <= limit);

  const ready = fitting.findLast((profile) => modelsOf(profile).every((name) => findInstalled(installed, name)));
  if (ready) return { choice: { profile: ready }, reason: "already installed" };

  const [largest] = installed
    .filter((model) => isUsable(model) && bytesOf(model) <= limit * GIB)
    .toSorted((a, b) => bytesOf(b) - bytesOf(a));
  if (largest) return { choice: { model: largest.name }, reason: "already installed" };

  if (!hardware) return { choice: { profile: "starter" }, reason: "the other machine's memory is unknown" };
  const gpu = hardware.gpuGib > 0 ? `${Math.round(hardware.gpuGib)} GiB of GPU memory` : "no GPU found";
  const reason = `${Math.round(hardware.memoryGib)} GiB of memory, ${gpu}`;
  return { choice: { profile: fitting.at(-1) ?? "starter" }, reason };
};
