import { createReadStream, createWriteStream, lstatSync, mkdirSync, realpathSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import type { LongResult } from "../../../domain/hooks/long-results.ts";
import { isAgentFile } from "../../../layers/node/agent-files.ts";
import { createSpoolFile, keep } from "../../../layers/run/spool-files.ts";
import { digest } from "../run/digest.ts";
import { recordDigest } from "../run/record.ts";

const HEADING = "This result is too long to show whole. LocalAgentBridge's digest of it:\n";

/** A file's name may come from the text of another server's reply, so only the agent's own saved results are read. */
const savedResult = (named: string) => {
  const file = realpathSync.native(named);
  if (isAgentFile(file, lstatSync(file, { bigint: true }), Infinity)) return createReadStream(file);
  throw new Error(`${named} is not a result that the agent saved.`);
};

/** Keeps a long result as `run` keeps output, so that `expand` reaches the rest, and gives the hook's reply. */
export const replyWithDigest = async ({ whole, exitCode, ...result }: LongResult) => {
  const content = "file" in whole ? savedResult(whole.file) : [whole.text];
  const spool = createSpoolFile();
  if (!spool) return undefined;
  const copy = createWriteStream(spool.path, { fd: spool.fd });
  await pipeline(content, copy);
  keep(spool, exitCode);

  const facts = { id: spool.id, file: spool.path, bytes: copy.bytesWritten, unsaved: 0, exitCode };
  const body = await digest(facts, { config: undefined, explain: false, printed: HEADING.length });
  if (body === undefined) return undefined;
  await recordDigest(facts, Buffer.byteLength(HEADING + body), undefined, "hook");
  return result.reply(HEADING + body, (folder, text) => {
    const file = join(folder, `${spool.id}.txt`);
    mkdirSync(folder, { recursive: true });
    writeFileSync(file, text, { mode: 0o600 });
    return file;
  });
};
