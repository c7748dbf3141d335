import { chmodSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join, relative } from "node:path";
import { parseArgs } from "node:util";
import { Console, Effect, Layer } from "effect";
import { parse } from "smol-toml";
import { agentIdOf } from "../../../src/domain/setup/agents.ts";
import { backendsLayer } from "../../../src/layers/setup/backends.ts";
import { hostLayer } from "../../../src/layers/setup/host.ts";
import { installationLayer } from "../../../src/layers/setup/installation.ts";
import { setup } from "../../../src/programs/setup/setup.ts";
import { Dialog, Host } from "../../../src/services/setup.ts";
import { Trial } from "../../../src/services/trial.ts";
import { scratch, writeFiles } from "../../support/scratch.ts";

export const CONFIG = ".config/localagentbridge/config.toml";

/** The paths in these tests are those of Linux. */
export const notLinux = process.platform !== "linux";

const toggle = { type: "boolean", default: false } as const;
const many = { type: "string", multiple: true, default: [] } as const;
const one = { type: "string" } as const;
const FLAGS = {
  yes: toggle,
  hooks: toggle,
  undo: toggle,
  "no-policy": toggle,
  client: many,
  allow: many,
  profile: one,
  model: one,
};

function replaceEnvironment(variables: object) {
  for (const name of Object.keys(process.env)) delete process.env[name];
  Object.assign(process.env, variables);
}

/** `setup` in this process, with no questions and no closing call, which spares starting two programs. */
async function editSettings(box, args: string[]) {
  const { values } = parseArgs({ args, options: FLAGS });
  const options = { ...values, client: values.client.map(agentIdOf), policy: !values["no-policy"] };
  const printed = { stdout: "", stderr: "" };
  const log = (line: string) => (printed.stdout += `${line}\n`);
  const error = (line: string) => (printed.stderr += `${line}\n`);
  const saved = { ...process.env };
  replaceEnvironment({ ...box.env, XDG_DATA_HOME: join(box.home, ".local/share") });
  try {
    if (homedir() !== box.home) throw new Error("The scratch home is not in force.");
    const code = await setup(options).pipe(
      Effect.match({ onSuccess: () => 0, onFailure: ({ message }) => (error(message), 1) }),
      Effect.updateService(Host, (host) => ({ ...host, cwd: box.project, userConfigFile: join(box.home, CONFIG) })),
      Effect.provide(Layer.mergeAll(hostLayer, installationLayer, backendsLayer([]))),
      Effect.provideService(Dialog, { unanswered: Effect.succeed(false) }),
      Effect.provideService(Trial, { call: () => Effect.succeed({ status: "ok" }) }),
      Effect.provideService(Console.Console, { ...console, log, error }),
      Effect.runPromise,
    );
    return { ...printed, code };
  } finally {
    replaceEnvironment(saved);
  }
}

/** A scratch home holding `files`, whose PATH has only the programs that the test adds. */
export function machine(files: Record<string, string | Uint8Array> = {}, env: Record<string, string> = {}) {
  const box = scratch({ env });
  const bin = join(box.root, "bin");
  mkdirSync(bin);
  box.env.PATH = bin;
  writeFiles(box.home, files);

  const has = (path: string) => existsSync(join(box.home, path));
  const read = (path: string) => readFileSync(join(box.home, path), "utf8");
  return {
    ...box,
    bin,
    has,
    read,
    toml: (path: string): ReturnType<typeof JSON.parse> => parse(read(path)),
    json: (path: string) => JSON.parse(read(path)),
    setup: (...args: string[]) => box.cli(["setup", ...args]),
    edit: (...args: string[]) => editSettings(box, args),
    /** Every file of the home, with its text. */
    snapshot: () =>
      Object.fromEntries(
        readdirSync(box.home, { recursive: true, withFileTypes: true })
          .filter((entry) => entry.isFile())
          .map((entry) => relative(box.home, join(entry.parentPath, entry.name)))
          .map((path) => [path, read(path)]),
      ),
    addProgram: (name: string, javascript: string) => {
      writeFileSync(join(bin, name), `#!${process.execPath}\n${javascript}\n`);
      chmodSync(join(bin, name), 0o755);
    },
  };
}
