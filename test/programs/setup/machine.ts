import { chmodSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { parse } from "smol-toml";
import { scratch, writeFiles } from "../../support/scratch.ts";

export const CONFIG = ".config/localagentbridge/config.toml";

/** The paths in these tests are those of Linux. */
export const notLinux = process.platform !== "linux";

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
