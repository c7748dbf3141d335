// What holds for any registry, through the real `escalate` and the real store, with models that always fail.
import { Effect, Layer, ManagedRuntime, Schema } from "effect";
import { afterAll, beforeAll, expect, it } from "vitest";
import { noCounters } from "../../../src/domain/routing/records.ts";
import { RoutedTool, Tier, tierRank } from "../../../src/domain/routing/vocabulary.ts";
import { databaseAt } from "../../../src/layers/sqlite/database.ts";
import { storeLayer } from "../../../src/layers/sqlite/store.ts";
import { escalate } from "../../../src/programs/pipeline/escalate.ts";
import { OllamaService } from "../../../src/services/ollama.ts";
import { Settings } from "../../../src/services/settings.ts";
import { Store } from "../../../src/services/store.ts";
import { configOf } from "../../support/config.ts";
import { scratch } from "../../support/scratch.ts";
import { seeded } from "../../support/seeded.ts";

const box = scratch();
const outside = Layer.merge(databaseAt(":memory:"), Layer.succeed(Settings, configOf({ data_dir: box.root })));
const runtime = ManagedRuntime.make(Layer.provide(storeLayer, outside));
afterAll(() => runtime.dispose().finally(box.close));

const random = seeded(7);
const cases = Array.from({ length: 400 }, () => {
  const model_registry = random.list(6, (at) => ({
    name: `m${at}`,
    strength: 1 + random.int(5),
    weight_gb: 1 + random.int(30),
    min_tier: random.pick(Tier.literals),
    roles: ["general", "coding", "reasoning"].filter(() => random.chance(0.8)),
    enabled: random.chance(0.9),
    experimental: random.chance(0.1),
  }));
  const cap = random.pick(Tier.literals);
  const config = configOf({
    model_registry: [...model_registry, { name: "base", weight_gb: 1 }],
    adaptive: { default_cap: cap, max_attempts: 1 + random.int(3) },
  });
  const hints = { stronger: random.chance(0.2), complexity: random.pick(["simple", "moderate"]) };
  return { config, cap, tool: random.pick(RoutedTool.literals), hints };
});

const names = (models) => models.map(({ name }) => name);

/** The registry's entries for the models that were asked, in turn, and how the call ended. */
async function climb({ config, tool, hints }, installed = names(config.model_registry)) {
  const id = crypto.randomUUID();
  const asked = [];
  const backend = {
    // New digests keep one climb's failures out of the next one's history.
    installed: Effect.succeed(installed.map((name) => ({ name, digest: `${id} ${name}`, remote: false }))),
    allocation: () => Effect.undefined,
    chat: ({ model }) =>
      Effect.sync(() => {
        asked.push(config.model_registry.find(({ name }) => name === model));
        return { content: "not JSON", end: "stop", thought: false, counters: noCounters };
      }),
  };
  const job = { task: "", inputs: [], ask: ({ chat }) => chat({ system: "", user: "", schema: Schema.String }) };
  const outcome = await runtime.runPromise(
    escalate({
      call: { id, name: tool, tool, args: { routing: hints }, job },
      task: { id, attemptsSpent: 0, strengthTried: 0 },
      reading: { passages: [], total: 0, inputBytes: 5000 },
      publish: () => Effect.void,
    }).pipe(Effect.provideService(OllamaService, backend), Effect.provideService(Settings, config)),
  );
  return { id, asked, outcome };
}

const climbs = [];
beforeAll(async () => {
  for (const each of cases) climbs.push({ ...each, ...(await climb(each)) });
});

it("ends in a handoff, and gives a reason for each step", async () => {
  for (const { id, asked, outcome } of climbs) {
    const claims = await runtime.runPromise(Store.use((store) => store.attemptsOf(id)));
    expect(outcome.status).toBe("handoff");
    expect(claims).toHaveLength(asked.length);
    for (const reason of [outcome.reason, ...claims.map(({ why }) => why)]) expect(reason).toMatch(/\w.*\.$/);
  }
});

it("never goes above the cap", () => {
  const memory = { Light: 6, Medium: 12, Large: 24, Maximum: 512 };
  for (const { asked, cap, config, tool } of climbs) {
    for (const model of asked) {
      expect(tierRank(model.experimental ? "Maximum" : (model.min_tier ?? "Light"))).toBeLessThanOrEqual(tierRank(cap));
      expect(model.weight_gb + 2).toBeLessThanOrEqual(memory[cap]);
      expect(model.enabled && model.roles.includes(config.routes[tool])).toBe(true);
    }
  }
});

it("never makes more attempts than the limit, and each is strictly stronger", () => {
  expect(climbs.some(({ asked }) => asked.length === 3)).toBe(true);
  for (const { asked, config } of climbs) {
    const strengths = asked.map(({ strength }) => strength);
    expect(strengths.length).toBeLessThanOrEqual(config.adaptive.max_attempts);
    expect(strengths).toEqual([...new Set(strengths)].toSorted((a, b) => a - b));
  }
});

it("never substitutes: the climb stops at the first model that is not installed", async () => {
  for (const each of climbs) {
    const some = ["stranger", ...names(each.config.model_registry).filter(() => random.chance(0.5))];
    const missing = names(each.asked).findIndex((name) => !some.includes(name));
    const { asked, outcome } = await climb(each, some);
    expect(asked).toEqual(missing === -1 ? each.asked : each.asked.slice(0, missing));
    expect(outcome.status).toBe(missing === -1 ? "handoff" : "unavailable");
  }
});

it("asks the same models for the same input, in any order of the registry", async () => {
  for (const each of climbs) {
    const config = { ...each.config, model_registry: each.config.model_registry.toReversed() };
    expect((await climb({ ...each, config })).asked).toEqual(each.asked);
  }
});
