import { Result } from "effect";
import type { Config } from "../config/config.ts";
import { type ConfigResolver, resolveConfig } from "../config/resolve.ts";

const DEFAULTS = { table: { timeout_seconds: 45, max_output_tokens: 4000 }, registry: [] };

/** The settings under which Local Worker's tools run. They keep its defaults and its rule on what may be read. */
export const resolveLocalWorkerConfig: ConfigResolver = (sources) =>
  Result.map(resolveConfig(sources, DEFAULTS), (config): Config => {
    const isUnrestricted = config.security.mode === "FULL_LOCAL" && config.allowed_paths.length === 0;
    return { ...config, read_scope: isUnrestricted ? "anywhere" : "allowed_paths", expandable: false };
  });
