import { Layer } from "effect";
import type { Config, Front } from "../../domain/config/config.ts";
import { Settings, type SettingsError } from "../../services/settings.ts";

export const settingsLayer = (_: {
  readonly file?: string | undefined;
  readonly front?: Front;
}): Layer.Layer<Settings, SettingsError> => Layer.succeed(Settings, {} as Config);
