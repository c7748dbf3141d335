import { expect, it } from "vitest";
import { isTransient } from "../../../src/domain/setup/launcher.ts";
import { GIB } from "../../../src/domain/routing/candidates.ts";
import { type Hardware, propose } from "../../../src/domain/setup/proposal.ts";

const profiles = { starter: ["s"], balanced: ["s", "b"], quality: ["s", "b", "q"] };
const laptop = { memoryGib: 16, gpuGib: 0 };

const choice = (hardware: Hardware | undefined, weights: Record<string, number> = {}, remote = false) => {
  const installed = Object.entries(weights).map(([name, gib]) => ({ name, digest: name, bytes: gib * GIB, remote }));
  return propose({ hardware, installed, modelsOf: (profile) => profiles[profile] }).choice;
};

it.each([
  [4, 0, "starter"],
  [64, 0, "starter"],
  [32, 8, "starter"],
  [32, 12, "balanced"],
  [32, 16, "quality"],
])("with %i GiB, a GPU of %i GiB and no model, proposes %s", (memoryGib, gpuGib, profile) => {
  expect(choice({ memoryGib, gpuGib })).toEqual({ profile });
});

it("prefers what is installed to a better download", () => {
  expect(choice({ memoryGib: 64, gpuGib: 24 }, { s: 2, b: 9 })).toEqual({ profile: "balanced" });
  expect(choice({ memoryGib: 64, gpuGib: 24 }, { "mistral:7b": 4 })).toEqual({ model: "mistral:7b" });
});

it("takes the largest installed model that fits", () => {
  expect(choice(laptop, { small: 1, middle: 4, huge: 40 })).toEqual({ model: "middle" });
  expect(choice(laptop, { s: 2, b: 9, q: 13 })).toEqual({ profile: "starter" });
});

it("judges a model by its name where the backend gives no sizes", () => {
  const names = ["openai/gpt-oss-120b", "unknown", "mixtral-8x7b", "qwen3-30b-a3b", "qwen2.5-0.5b", "gemma-3-4b-it"];
  const installed = names.map((name) => ({ name, digest: name, remote: false }));
  expect(propose({ hardware: laptop, installed, modelsOf: (name) => profiles[name] }).choice).toEqual({
    model: "gemma-3-4b-it",
  });
});

it("never proposes a model that embeds, always thinks or runs elsewhere", () => {
  const unfit = { "nomic-embed-text": 1, "qwen3:4b": 2, "deepseek-r1:7b": 4, "big:120b-cloud": 0 };
  expect(choice(laptop, unfit)).toEqual({ profile: "starter" });
  expect(choice(laptop, { forwarded: 1 }, true)).toEqual({ profile: "starter" });
});

it("does not hold another machine's models to this one's memory", () => {
  expect(choice(undefined, { huge: 40 })).toEqual({ model: "huge" });
});

it.each([
  ["/home/a/.npm/_npx/1f/node_modules/localagentbridge", true],
  [String.raw`C:\Users\a\AppData\Local\npm-cache\_npx\1f\node_modules\localagentbridge`, true],
  ["/home/a/.nvm/versions/node/v24.1.0/lib/node_modules/localagentbridge", true],
  [String.raw`C:\nvm\v24.1.0\node_modules\localagentbridge`, true],
  ["/usr/local/lib/node_modules/localagentbridge", false],
  ["/home/a/src/localagentbridge", false],
])("a package in %s needs a copy: %s", (folder, needed) => expect(isTransient(folder)).toBe(needed));
