import { Effect } from "effect";
import { version } from "../../domain/version.ts";
import { Host } from "../../services/host.ts";
import { Settings } from "../../services/settings.ts";
import { Store } from "../../services/store.ts";
import { error, ok, problemsOr, warning } from "./finding.ts";

export const checkRuntime = Host.useSync((host) => [
  ok("runtime", `LocalAgentBridge ${version} on Node ${host.nodeVersion}`),
  ...(host.which("git")
    ? []
    : [warning("git", "Not on PATH, and git_range needs it. Install it: https://git-scm.com")]),
]);

export const checkConfig = Effect.gen(function* () {
  const [host, { file, ignored, source_root, allowed_paths }] = [yield* Host, yield* Settings];
  const untrusted = `A repository's file may not set ${ignored.join(", ")}. Move them to ${host.userConfigFile}, or name the file with --config.`;
  const rootIsMissing = source_root !== undefined && !host.isFolder(source_root);
  return problemsOr(ok("config", file ?? "no file; the defaults apply"), [
    ignored.length > 0 && warning("config", untrusted),
    rootIsMissing && error("config", `source_root, ${source_root}, is not a folder. Correct it or take it out.`),
    ...allowed_paths
      .filter((path) => !host.exists(path))
      .map((path) => warning("config", `${path} does not exist. Take it out of allowed_paths.`)),
  ]);
});

export const checkFolders = Effect.gen(function* () {
  const [host, config, store] = [yield* Host, yield* Settings, yield* Store];
  const [data, cache] = (["data_dir", "cache_dir"] as const).map((key) => {
    const move = `or set ${key} in ${config.file ?? host.userConfigFile}.`;
    if (!host.isWritable(config[key])) return `${config[key]} cannot be written. Change its permissions, ${move}`;
    return host.isFull(config[key]) ? `The disk of ${config[key]} is full. Free some space, ${move}` : undefined;
  });
  const opening = Effect.match(store.findCall(""), {
    onSuccess: () => ok("data directory", config.data_dir),
    onFailure: ({ message }) => error("data directory", message),
  });
  return [
    data ? error("data directory", data) : yield* opening,
    cache ? warning("cache", cache) : ok("cache", config.cache_dir),
  ];
});
