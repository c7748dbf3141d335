// Looks up the constants that some functions of one file read.
import { wordsAsked } from "../../domain/code/commit-focus.ts";
import { constantsRead } from "../../domain/code/constants.ts";
import { definitionPassage } from "../../domain/code/symbol-reply.ts";
import { soughtOf } from "../../domain/code/symbols.ts";
import type { Query, Selection } from "../../domain/reply/selection.ts";
import type { Codebase } from "../../services/codebase.ts";
import { projectOf } from "./one-call.ts";
import { openerFor, sketchedDefinitions } from "./symbols.ts";

export const findConstants = (
  codebase: Codebase,
  query: Query,
  symbols: ReadonlyArray<string>,
  path?: string,
): Selection => {
  const [project, asked] = [projectOf(codebase, openerFor(codebase)), wordsAsked(query, symbols)];
  const passages = symbols
    .flatMap((symbol) => sketchedDefinitions(codebase, soughtOf(symbol)).definitions)
    .filter(({ document }) => document.path === path)
    .flatMap((reader) => constantsRead(reader, project, asked))
    .map((constant) => definitionPassage(constant, query.budget));
  return { passages, total: passages.length, inputBytes: 0 };
};
