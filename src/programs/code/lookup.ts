// The requests of the code thread: a search in one of its modes, and a digest of files that were handed in.
import { digest } from "../../domain/code/digest.ts";
import type { SourceText } from "../../domain/code/document.ts";
import { rolesInPackage } from "../../domain/code/file-roles.ts";
import { hasSubject } from "../../domain/code/question.ts";
import type { Query, Selection } from "../../domain/reply/selection.ts";
import type { Lookup } from "../../services/code-index.ts";
import type { Codebase, Parsing } from "../../services/codebase.ts";
import { overview, search } from "./search.ts";
import { findSuspects } from "./suspects.ts";
import { findDefinitions, findSymbols } from "./symbols.ts";
import { trace } from "./trace.ts";

const asPackage = (codebase: Codebase): Codebase => {
  const { corpus, scope } = codebase;
  const roleOf = rolesInPackage(
    scope,
    corpus.files.flatMap((file) => file?.path ?? []),
  );
  const files = corpus.files.map((file) => file && { ...file, role: roleOf(file.path) });
  return { ...codebase, corpus: { ...corpus, files } };
};

const selectionOf = (codebase: Codebase, query: Query, { symbols = [], mode, failures }: Lookup) => {
  if (failures) return findSuspects(codebase, failures);
  if (mode === "trace") return trace(codebase, query, symbols);
  if (mode === "definitions") return findDefinitions(codebase, query, symbols);
  if (symbols.length > 0) return findSymbols(codebase, query, symbols);
  return hasSubject(query) ? search(codebase, query) : overview(codebase, query);
};

export const lookUp = async (codebase: Codebase, query: Query, lookup: Lookup): Promise<Selection> => {
  const { scope, corpus, skipped, notes } = codebase;
  const found = await selectionOf(lookup.isPackage ? asPackage(codebase) : codebase, query, lookup);
  return {
    ...found,
    notes: [...notes, ...(found.notes ?? [])],
    facts: {
      searched: { scope: scope || undefined, files: corpus.count, skipped: skipped || undefined },
      ...found.facts,
    },
  };
};

/** Of many files, only this many that have the best passages are parsed. */
const MAX_PARSED_FILES = 10;

export const digestFiles = async ({ sketched, parsed }: Parsing, files: ReadonlyArray<SourceText>, query: Query) => {
  const documents = files.map(sketched);
  const leading = documents.length > MAX_PARSED_FILES ? digest(documents, query).passages : documents;
  const paths = [...new Set(leading.map(({ path }) => path))].slice(0, MAX_PARSED_FILES);
  return digest(
    await Promise.all(documents.map(async (each) => (paths.includes(each.path) ? parsed(each) : each))),
    query,
  );
};
