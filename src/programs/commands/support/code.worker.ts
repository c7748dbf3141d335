// The code thread. Like a command, it gives the programs their layers.
import { parsing, syntaxOf } from "../../../layers/code/documents.ts";
import { installedPackages } from "../../../layers/code/packages.ts";
import { parserRuntime } from "../../../layers/code/parser.ts";
import type { CodeJobs } from "../../../layers/code/thread.ts";
import { listedPaths, withCodebase } from "../../../layers/code/workspaces.ts";
import { serveJobs } from "../../../layers/threads/serve.ts";
import { digestFiles, lookUp } from "../../code/lookup.ts";

serveJobs({
  outline: async (file) => (await parsing.parsed(parsing.sketched(file))).outline,
  syntax: syntaxOf,
  digest: ({ files, query }) => digestFiles(parsing, files, query),
  files: listedPaths,
  search: ({ target, query, lookup }, caller) =>
    withCodebase(target, caller, (codebase) => lookUp(codebase, query, lookup)),
  installed: ({ target, name }) => installedPackages(target.root, target.scope, name),
} satisfies CodeJobs);
// Nearly every request parses, and a thread that was started early has time to spare. If this fails, `parse` finds out.
parserRuntime().catch(() => {});
