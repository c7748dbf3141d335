import { Predicate, Struct } from "effect";
import type { Config } from "../config/config.ts";
import { environmentVariables, type Table } from "../config/environment.ts";
import { readJson, removeJson, setJson } from "./json-edits.ts";
import { listAt, stringsAt, tableAt, valueAt } from "./settings-tree.ts";
import { addTopLines, readToml, removeToml, setToml, tomlPairs, tomlTable } from "./toml-edits.ts";

export const SERVER_NAME = "localagentbridge";

/** How an agent starts the server, and how long it waits for a tool. */
export interface Launch {
  readonly command: string;
  readonly args: ReadonlyArray<string>;
  readonly timeoutSeconds: number;
}

export interface Registered extends Launch {
  /** What else keeps the model from the tools. */
  readonly faults: ReadonlyArray<string>;
}

/** How the server goes into, and comes out of, an agent's settings. Keys that the user added to the entry stay. */
export interface RegistrationFormat {
  find(text: string): Registered | undefined;
  add(text: string, launch: Launch): string;
  remove(text: string): string;
}

/** Three model calls, as in a consensus, and a minute for reading. */
export const toolTimeoutSeconds = (config: Pick<Config, "timeout_seconds">) =>
  Math.ceil(3 * config.timeout_seconds + 60);

const OWN_FLAGS = ["--config", "--tools"];

/** A new launch with the user's choices from the old one. */
const keepingChoices = (launch: Launch, old: Launch | undefined, defaultSeconds = Infinity): Launch => {
  if (!old) return launch;
  const kept = OWN_FLAGS.filter((flag) => !launch.args.includes(flag)).flatMap((flag) =>
    old.args.flatMap((arg, at) =>
      arg === flag ? old.args.slice(at, at + 2) : arg.startsWith(`${flag}=`) ? [arg] : [],
    ),
  );
  const longer = old.timeoutSeconds > launch.timeoutSeconds && old.timeoutSeconds !== defaultSeconds;
  return { ...launch, args: [...launch.args, ...kept], ...(longer && { timeoutSeconds: old.timeoutSeconds }) };
};

const argv = (entry: Table) => {
  const [command = "", ...args] = [entry["command"], entry["args"]].flat().filter(Predicate.isString);
  return { command, args };
};

const isOff = (entry: Table) => (entry["enabled"] === false ? ["It is disabled"] : []);

/** Keys of an entry that is reached over HTTP. Beside a command, they keep Codex from starting at all. */
const HTTP_KEYS = ["url", "httpUrl", "headers", "http_headers", "env_http_headers", "bearer_token_env_var"];

const CODEX_TABLE = ["mcp_servers", SERVER_NAME];
const CODEX_DEFAULT_SECONDS = 300;
/** Without both, Codex shows its model the server's name and none of its tools. */
const DIRECT = ["deferred", "code_mode"];
/** Codex leaves out of its first request the tools of a server that takes over a second to start. */
const GRACE = { mcp_optional_startup_grace_ms: 10_000 };
const GRACE_LINE = `${tomlPairs(GRACE).trimEnd()} # ${SERVER_NAME}`;

export const codexEntry = (launch: Launch, old: Table = {}) => ({
  command: launch.command,
  args: launch.args,
  omit_tools_from: DIRECT,
  ...(!("startup_timeout_sec" in old || "startup_timeout_ms" in old) && { startup_timeout_sec: 20 }),
  tool_timeout_sec: launch.timeoutSeconds,
  env_vars: [...new Set([...listAt(old, ["env_vars"]), ...environmentVariables])],
});

export const codexToml = (launch: Launch) => tomlTable(CODEX_TABLE, codexEntry(launch));

export const codexRegistration: RegistrationFormat = {
  find: (text) => {
    const entry = valueAt(readToml(text), CODEX_TABLE);
    if (!Predicate.isObject(entry)) return undefined;
    const direct = DIRECT.every((place) => stringsAt(entry, ["omit_tools_from"]).includes(place));
    const faults = [...isOff(entry), ...(direct ? [] : ["omit_tools_from is missing, so the model sees no tools"])];
    return { ...argv(entry), timeoutSeconds: Number(entry["tool_timeout_sec"] ?? CODEX_DEFAULT_SECONDS), faults };
  },
  add: (text, launch) => {
    const settings = readToml(text);
    const old = tableAt(settings, CODEX_TABLE);
    const entry = codexEntry(keepingChoices(launch, codexRegistration.find(text), CODEX_DEFAULT_SECONDS), old);
    const patient = Object.keys(GRACE).some((key) => key in settings);
    const values = { ...entry, ...("enabled" in old && { enabled: true }) };
    const added = setToml(patient ? text : addTopLines(text, `${GRACE_LINE}\n`), CODEX_TABLE, values);
    return HTTP_KEYS.reduce((rest, key) => removeToml(rest, [...CODEX_TABLE, key]), added);
  },
  remove: (text) =>
    (text.includes(GRACE_LINE) ? Object.keys(GRACE) : []).reduce(
      (rest, key) => removeToml(rest, [key]),
      removeToml(text, CODEX_TABLE),
    ),
};

interface JsonShape {
  readonly servers: string;
  /** The agent's own limit on a call, where `timeout` (in milliseconds) can change it. */
  readonly defaultSeconds?: number;
  readonly entry: (launch: Launch, old: Table) => Table;
  readonly faults?: (entry: Table) => ReadonlyArray<string>;
}

export const jsonRegistration = ({ servers, defaultSeconds, entry, faults = () => [] }: JsonShape) => {
  const path = [servers, SERVER_NAME];
  const find = (text: string): Registered | undefined => {
    const old = valueAt(readJson(text), path);
    if (!Predicate.isObject(old)) return undefined;
    const timeoutSeconds = typeof old["timeout"] === "number" ? old["timeout"] / 1000 : (defaultSeconds ?? Infinity);
    return { ...argv(old), timeoutSeconds, faults: [...isOff(old), ...faults(old)] };
  };
  const entryFor = (text: string, given: Launch): Table => {
    const launch = keepingChoices(given, find(text), defaultSeconds);
    const timeout = defaultSeconds !== undefined && { timeout: launch.timeoutSeconds * 1000 };
    const old = tableAt(readJson(text), path);
    return { ...Struct.omit(old, HTTP_KEYS), ...entry(launch, old), ...timeout };
  };
  const add = (text: string, launch: Launch) => setJson(text, path, entryFor(text, launch));
  return { find, entryFor, add, remove: (text: string) => removeJson(text, path) };
};
