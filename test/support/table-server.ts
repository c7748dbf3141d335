import { afterAll, beforeAll } from "vitest";
import { scratch } from "./scratch.ts";

type Files = Record<string, string | Uint8Array>;

/** One server for a whole test file. `ask` writes the files, and calls it on them. */
export function tableServer() {
  const box = scratch();
  let server: Awaited<ReturnType<typeof box.connect>>;
  beforeAll(async () => void (server = await box.connect()));
  afterAll(box.close);
  const written = new Map<string, unknown>();
  const raw = (files: Files, args: object) => {
    box.write(Object.fromEntries(Object.entries(files).filter(([path, content]) => written.get(path) !== content)));
    for (const [path, content] of Object.entries(files)) written.set(path, content);
    return server.raw("summarize_context", { file_paths: Object.keys(files), use_model: false, ...args });
  };
  const ask = async (files: Files, args: object) => JSON.parse(await raw(files, args));
  /** The result as rows of values, or the error. */
  const rows = async (files: Files, sql: string) => {
    const { query, reason } = await ask(files, { sql });
    return query?.result.map(Object.values) ?? reason;
  };
  return { box, raw, ask, rows, call: (name: string, args: object) => server.call(name, args) };
}
