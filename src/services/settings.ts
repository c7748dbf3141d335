import { Context, Schema } from "effect";
import type { Config } from "../domain/config/config.ts";

/** The configuration cannot be used. The message names the key and the fix. */
export class SettingsError extends Schema.TaggedError<SettingsError>()("SettingsError", {
  message: Schema.String,
  cause: Schema.optionalKey(Schema.Defect()),
}) {}

export class Settings extends Context.Service<Settings, Config>()("lab/Settings") {}
