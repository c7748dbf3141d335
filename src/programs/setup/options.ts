import { isCloudTag } from "../../domain/model/installed.ts";
import type { AgentId } from "../../domain/setup/agents.ts";
import type { Profile } from "../../domain/setup/proposal.ts";

export interface SetupOptions {
  readonly config: string | undefined;
  readonly client: ReadonlyArray<AgentId>;
  readonly profile: Profile | undefined;
  readonly endpoint: string | undefined;
  readonly model: string | undefined;
  readonly allow: ReadonlyArray<string>;
  readonly hooks: boolean;
  readonly policy: boolean;
  readonly pull: boolean;
  readonly yes: boolean;
  readonly undo: boolean;
  readonly purge: boolean;
}

/** Whether anything but `--allow` says what to set up. */
export const choosesSetup = (options: SetupOptions) =>
  options.hooks ||
  options.pull ||
  [options.profile, options.endpoint, options.model].some((value) => value !== undefined);

export const optionsProblem = (options: SetupOptions) => {
  if (options.purge && !options.undo) return "--purge goes with --undo: localagentbridge setup --undo --purge";
  if (options.purge && options.client.length > 0) return "--purge deletes what all agents share. Leave out --client.";
  if (options.undo && (choosesSetup(options) || options.allow.length > 0))
    return "--undo takes only --client, --purge and --yes.";
  if (options.model !== undefined && isCloudTag(options.model))
    return `${options.model} is cloud-hosted. Name a model that runs locally.`;
  return options.model?.trim() === "" ? "--model needs a tag, such as qwen3:4b-instruct." : undefined;
};
