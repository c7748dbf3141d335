import { Effect, Schema } from "effect";
import { Role } from "../../domain/routing/vocabulary.ts";
import { InputError } from "../../services/fs.ts";
import { consensus } from "../pipeline/consensus.ts";
import { explain } from "../pipeline/explain.ts";
import type { Job } from "../pipeline/job.ts";
import { common, inputsOf, jobOver, readingTool, Text, Texts, Toggle } from "./reading-tool.ts";

const ask = explain({ manner: "opinion", goal: "Give an independent opinion on the question.", verdict: true });

export const secondOpinion = readingTool({
  name: "second_opinion",
  description: "Gives a local model's verdict on one concrete claim. A consensus asks two or three models.",
  input: Schema.Struct({
    question: Schema.NonEmptyString,
    context: Text,
    file_paths: Texts,
    consensus: Toggle,
    roles: Schema.optionalKey(Schema.Array(Role)),
    ...common,
  }),
  consult: (args) => (args.consensus ? consensus(args.roles) : undefined),
  job: Effect.fnUntraced(function* ({ question, context, file_paths, ...args }) {
    if (args.roles && !args.consensus) return yield* new InputError({ message: "roles needs consensus: true." });
    if (args.consensus && Object.keys(args.routing ?? {}).length > 0) {
      return yield* new InputError({ message: "A consensus asks fixed models, so it takes no routing." });
    }
    // A question with no context is its own evidence.
    const inputs = yield* inputsOf(file_paths ? context : (context ?? question), file_paths);
    const job = yield* jobOver(question, inputs, ask, "context or file_paths");
    const read: Job["read"] = (query) =>
      Effect.map(job.read(query), (reading) => ({
        ...reading,
        ask: undefined,
        settled: undefined,
        facts: { verdict: "uncertain", ...reading.facts },
      }));
    return { ...job, read };
  }),
});
