// What `run` keeps of each command's last failures. It lies beside the saved output, where a sandbox lets it write.
import type { SpoolFile } from "./spool-files.ts";

const fs = process.getBuiltinModule("node:fs");
const { join } = process.getBuiltinModule("node:path");

/** After this long, whoever runs the command may never have seen the last run's failures. */
const REMEMBERED_MS = 2 * 60 * 60 * 1000;

/** FNV-1a. Loading node:crypto would slow every short command. */
const nameOf = (text: string) =>
  Buffer.from(text)
    .reduce((sum, byte) => BigInt.asUintN(64, (sum ^ BigInt(byte)) * 0x100000001b3n), 0xcbf29ce484222325n)
    .toString(36);

/** The record of this command in this folder. It is safe to lose, so nothing here fails. */
export const lastRun = ({ folder, id }: SpoolFile, words: ReadonlyArray<string>) => {
  const path = join(folder, `last-${nameOf(JSON.stringify([process.cwd(), words]))}.json`);
  const quietly = <A>(act: () => A) => {
    try {
      return act();
    } catch {
      return undefined;
    }
  };
  const isFresh = () => Date.now() - (fs.statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0) < REMEMBERED_MS;
  return {
    command: words.join(" "),
    text: quietly(() => (isFresh() ? fs.readFileSync(path, "utf8") : undefined)),
    replace: (text: string | undefined) =>
      quietly(() => {
        if (text === undefined) return fs.rmSync(path, { force: true });
        fs.writeFileSync(`${path}.${id}`, text, { mode: 0o600 });
        fs.renameSync(`${path}.${id}`, path);
      }),
  };
};

export type LastRun = ReturnType<typeof lastRun>;
