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
  const unwritable = (key: "data_dir" | "cache_dir") =>
    `${config[key]} cannot be written. Change its permissions, or set ${key} in ${config.file ?? host.userConfigFile}.`;
  const opening = Effect.match(store.findCall(""), {
    onSuccess: () => ok("data directory", config.data_dir),
    onFailure: ({ message }) => error("data directory", message),
  });
  return [
    host.isWritable(config.data_dir) ? yield* opening : error("data directory", unwritable("data_dir")),
    host.isWritable(config.cache_dir) ? ok("cache", config.cache_dir) : warning("cache", unwritable("cache_dir")),
  ];
});
