import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Effect, Layer } from "effect";
import { ReportFiles, type ReportPart } from "../../services/companion.ts";
import { Settings } from "../../services/settings.ts";
import { StoreError } from "../../services/store.ts";

/** Beside the queue and not in the cache, which may be emptied at any moment. */
export const companionFolder = (dataDir: string, ...names: ReadonlyArray<string>) =>
  join(dataDir, "companion", ...names);

export const reportFilesLayer = Layer.effect(
  ReportFiles,
  Settings.useSync(({ data_dir }) => {
    const folderOf = (id: string) => companionFolder(data_dir, "reports", id);
    const fileOf = (id: string, part: ReportPart) => join(folderOf(id), `${part}.txt`);
    const attempt = <A>(id: string, run: () => A) =>
      Effect.try({
        try: run,
        catch: (cause) => new StoreError({ message: `Cannot use ${folderOf(id)}: ${(cause as Error).message}`, cause }),
      });
    return ReportFiles.of({
      write: (id, part, text) =>
        attempt(id, () => {
          const draft = `${fileOf(id, part)}.${process.pid}`;
          mkdirSync(folderOf(id), { recursive: true, mode: 0o700 });
          writeFileSync(draft, text, { mode: 0o600, flush: true });
          renameSync(draft, fileOf(id, part));
        }),
      read: (id, part) =>
        attempt(id, () => (existsSync(fileOf(id, part)) ? readFileSync(fileOf(id, part), "utf8") : undefined)),
      remove: (id) => attempt(id, () => rmSync(folderOf(id), { recursive: true, force: true })),
    });
  }),
);
