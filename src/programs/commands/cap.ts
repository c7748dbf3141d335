import { Effect, Option } from "effect";
import { Argument, Command } from "effect/cli";
import { Tier } from "../../domain/routing/vocabulary.ts";
import { InputError } from "../../services/fs.ts";
import { Store } from "../../services/store.ts";
import { config, json, mainOf, report, withLayers } from "./support/cli.ts";
import { stateLayer } from "./support/layers.ts";

const tiers = Tier.literals.join(", ");
const tier = Argument.String("tier").pipe(Argument.withDescription(tiers), Argument.optional);

const save = Effect.fnUntraced(function* (name: string) {
  const cap = Tier.literals.find((each) => each.toLowerCase() === name.toLowerCase());
  if (!cap) return yield* new InputError({ message: `"${name}" is not a tier. The tiers are ${tiers}.` });
  yield* (yield* Store).saveCap(cap);
});

export const main = mainOf(
  Command.make("cap", { tier, config, json }, (flags) =>
    Effect.gen(function* () {
      if (Option.isSome(flags.tier)) yield* save(flags.tier.value);
      const store = yield* Store;
      yield* report(flags, { cap: yield* store.cap, saved: (yield* store.savedCap) !== undefined }, ({ cap }) => cap);
    }).pipe(withLayers(flags, stateLayer)),
  ).pipe(Command.withDescription("Show the compute cap, or save one for every process.")),
);
