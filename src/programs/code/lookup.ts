// The requests of the code thread: a search in one of its modes, and a digest of files that were handed in.
import { digest } from "../../domain/code/digest.ts";
import type { Document, SourceText } from "../../domain/code/document.ts";
import { rolesInPackage } from "../../domain/code/file-roles.ts";
import { textWithoutTests, withoutTests } from "../../domain/code/inline-tests.ts";
import { isFavoured } from "../../domain/code/mentions.ts";
import { hasSubject, importanceOf, questionOf } from "../../domain/code/question.ts";
import type { Query, Selection } from "../../domain/reply/selection.ts";
import { stem, words } from "../../domain/text/words.ts";
import type { Lookup } from "../../services/code-index.ts";
import type { Codebase, Parsing } from "../../services/codebase.ts";
import { findConstants } from "./constants.ts";
import { withLooseEnds, withMatches, withRoomKept } from "./one-call.ts";
import { overview, search } from "./search.ts";
import { findSuspects } from "./suspects.ts";
import { findDefinitions, findSymbols } from "./symbols.ts";
import { rareTerms } from "./term-lines.ts";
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

const withoutInlineTests = (codebase: Codebase): Codebase => ({
  ...codebase,
  text(file) {
    const text = codebase.text(file);
    return text && textWithoutTests({ path: file.path, text });
  },
  open(file) {
    const document = codebase.open(file);
    return document && withoutTests(document);
  },
});

/** A task of fewer words than this, beside the symbols, only says what to do with them. */
const SUBJECT_WORDS = 4;

const asksForMore = ({ task, terms }: Query, symbols: ReadonlyArray<string>) => {
  const known = new Set(words(symbols.join(" ")));
  const said = questionOf({ task, terms: [] }).concepts.filter(
    ({ word, isGuess }) => !isGuess && importanceOf(word) === 1 && !known.has(stem(word)),
  );
  return said.length >= SUBJECT_WORDS || terms.some((term) => !symbols.includes(term));
};

/** A file that one step of a lookup has parsed opens with that outline in the later steps. */
const keepingParses = (codebase: Codebase): Codebase => {
  const parses = new Map<string | undefined, Document>();
  return {
    ...codebase,
    open: (file) => parses.get(file.path) ?? codebase.open(file),
    async parsed(document, around) {
      const exact = await codebase.parsed(document, around);
      parses.set(exact.path, exact);
      return exact;
    },
  };
};

const selectionOf = async (whole: Codebase, query: Query, { symbols = [], mode, path, failures }: Lookup) => {
  if (failures) return findSuspects(whole, failures);
  if (mode === "definitions") return findDefinitions(whole, query, symbols);
  if (mode === "constants") return findConstants(whole, query, symbols, path);
  const isExact = mode === "trace" || symbols.length > 0;
  if (!isExact && !hasSubject(query)) return overview(whole, query);

  const { priors, asksForUses } = questionOf(query);
  const codebase = isFavoured(priors.test) ? whole : withoutInlineTests(whole);
  const rare = await rareTerms(codebase, query, symbols);
  const [main, terms] = [withRoomKept(query), [...symbols, ...query.terms]];
  const matches = () => search(codebase, { ...main, terms }, rare);
  const exact = () => (mode === "trace" ? trace(codebase, main, symbols, rare) : findSymbols(whole, main, symbols));
  let found = await (isExact ? exact() : matches());
  if (found.layout?.inSequence && isExact && asksForMore(query, symbols))
    found = await withMatches(found, matches, main);
  // A list of callers is complete as it is.
  if (found.layout?.inSequence && mode !== "trace" && asksForUses) return found;
  return withLooseEnds(codebase, found, { ...query, terms }, rare);
};

export const lookUp = async (codebase: Codebase, query: Query, lookup: Lookup): Promise<Selection> => {
  const { scope, corpus, skipped, notes } = codebase;
  const found = await selectionOf(keepingParses(lookup.isPackage ? asPackage(codebase) : codebase), query, lookup);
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
