/** Codex's features that act or start programs. It refuses a name that it does not know, so only those it lists are passed. */
const ACTING_FEATURES = new Set(
  `shell_tool unified_exec shell_snapshot apps plugins hooks multi_agent browser_use computer_use image_generation
  view_image memories goals`.split(/\s+/),
);

/** From the output of `codex features list`. */
export const featureSwitches = (listing: string) =>
  listing
    .split("\n")
    .flatMap((line) => /^\w+/.exec(line) ?? [])
    .filter((name) => ACTING_FEATURES.has(name))
    .flatMap((name) => ["--disable", name]);

/** MCP servers run outside Codex's sandbox, so each is switched off. */
export const execArguments = (
  thread: string | null,
  switches: ReadonlyArray<string>,
  servers: ReadonlyArray<string>,
) => {
  const settings = [
    'approval_policy="never"',
    'web_search="disabled"',
    "notify=[]",
    `mcp_servers={${servers.map((name) => `${JSON.stringify(name)}={enabled=false}`).join(",")}}`,
  ];
  return [
    ..."exec --json --sandbox read-only --skip-git-repo-check".split(" "),
    ...switches,
    ...settings.flatMap((setting) => ["-c", setting]),
    ...(thread === null ? [] : ["resume", thread]),
    "-",
  ];
};
