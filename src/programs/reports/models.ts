import { Effect, Result } from "effect";
import { reportModels } from "../../domain/routing/models-report.ts";
import { survey } from "../pipeline/routing.ts";

/** The models as they stand now. With the backend down, none is installed. */
export const modelsReport = Effect.map(survey, ({ backend, installed, candidates, conditions }) =>
  reportModels(candidates, installed, conditions, Result.isFailure(backend) ? backend.failure.message : undefined),
);
