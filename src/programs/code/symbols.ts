// Looks names up in the index, and reads the files that have them.
import type { Document } from "../../domain/code/document.ts";
import { byRole, isSourcePath, type Role } from "../../domain/code/file-roles.ts";
import { inlineTestsOf } from "../../domain/code/inline-tests.ts";
import { isFavoured, namesAsCode, priorsFor } from "../../domain/code/mentions.ts";
import type { Question } from "../../domain/code/question.ts";
import {
  type Defined,
  definitionPassage,
  type Found,
  symbolSelection,
  type Using,
} from "../../domain/code/symbol-reply.ts";
import {
  definitionsIn,
  filesDefining,
  filesNaming,
  lineAt,
  offsetsOf,
  qualifierFit,
  type Sought,
  soughtOf,
  usesIn,
} from "../../domain/code/symbols.ts";
import type { Query, Selection } from "../../domain/reply/selection.ts";
import { partsOf } from "../../domain/text/words.ts";
import type { Codebase, CorpusFile } from "../../services/codebase.ts";

/** For one symbol: the uses that are described, unless a later page asks for more, and what is read to count the rest. */
const MAX_USES = 250;
export const MAX_READ_BYTES = 24_000_000;
const MAX_DEFINERS = 100;
/** Past this much text, the outline comes from keywords and indentation, which is ten times as fast. */
const MAX_PARSED_CHARS = 200_000;

const NO_USES = { imports: [], inComments: 0, ofOtherTypes: 0, beyond: 0 };

const inOrder = (files: ReadonlyArray<CorpusFile>) =>
  files.toSorted((a, b) => byRole(a.role, b.role) || (a.path < b.path ? -1 : 1));

/** Parses the parts of documents that have a name, for as long as its allowance lasts. */
const parserFor = ({ parsed }: Codebase, name: string) => {
  let room = MAX_PARSED_CHARS;
  return (document: Document) => {
    if (room <= 0) return document;
    room -= document.text.length;
    const lines = offsetsOf(document.text, name)
      .slice(0, MAX_USES)
      .map((at) => lineAt(document, at));
    return parsed(
      document,
      lines.map((line) => ({ start: line, end: line })),
    );
  };
};

const definedIn = (document: Document, role: Role, { name }: Sought): ReadonlyArray<Defined> =>
  definitionsIn(document, name).map((definition) => ({ document, definition, role }));

/** Parts the definitions of a name into those that were meant and the others. */
const sortOut = (sought: Sought, all: ReadonlyArray<Defined>) => {
  const fitOf = ({ document, definition }: Defined) => qualifierFit(sought, document, definition);
  const fit = all.reduce((most, each) => Math.max(most, fitOf(each)), 0);
  const fitting = all.filter((each) => fitOf(each) === fit).sort((a, b) => byRole(a.role, b.role));
  const definitions = fitting.filter(({ role }) => role === fitting[0]?.role);
  return { definitions, namesakes: all.filter((each) => !definitions.includes(each)), isExact: fit > 0 };
};

/** The files that define a name, first those that also have its qualifier. */
const definersOf = ({ corpus }: Codebase, { name, qualifier }: Sought) => {
  const files = inOrder(filesDefining(corpus, name).filter(({ role }) => role !== "docs"));
  const qualified = new Set(qualifier && files.length > 1 ? filesNaming(corpus, qualifier) : []);
  return files.sort((a, b) => Number(qualified.has(b)) - Number(qualified.has(a))).slice(0, MAX_DEFINERS);
};

/** The definitions that a symbol means, as the outline has them without a parse. */
export const sketchedDefinitions = (codebase: Codebase, sought: Sought, most = MAX_DEFINERS) => {
  const all = definersOf(codebase, sought)
    .slice(0, most)
    .flatMap((file) => {
      const document = codebase.open(file);
      return document ? definedIn(document, file.role, sought) : [];
    });
  return sortOut(sought, all);
};

/** Opens each file once, for as long as the allowance for reading lasts. */
export const openerFor = (codebase: Codebase, opened = new Map<CorpusFile, Document | undefined>()) => {
  let room = MAX_READ_BYTES;
  return (file: CorpusFile) => {
    if (!opened.has(file) && (room -= file.listed.size) >= 0) opened.set(file, codebase.open(file));
    return opened.get(file);
  };
};

const find = async (codebase: Codebase, sought: Sought, mostUses: number): Promise<Found> => {
  const { name, qualifier } = sought;
  const definers = new Set(definersOf(codebase, sought));
  const parse = parserFor(codebase, name);
  const all: Array<Defined> = [];
  const users: Array<Using> = [];
  // A plain word in a file of settings is seldom the symbol.
  const isProse = ({ role, path }: CorpusFile) => role === "docs" || (!isSourcePath(path) && partsOf(name).length < 2);
  const counts = { inDocs: 0, beyond: 0, unread: 0 };
  let [room, usesLeft] = [MAX_READ_BYTES, mostUses];
  for (const file of new Set([...definers, ...inOrder(filesNaming(codebase.corpus, name))])) {
    await codebase.breathe(() => `Reading ${file.path}`);
    if ((room -= file.listed.size) < 0) {
      counts.unread++;
      continue;
    }
    const times = offsetsOf(codebase.text(file) ?? "", name).length;
    if (isProse(file) && !definers.has(file)) counts.inDocs += times;
    else if (usesLeft <= 0 && !definers.has(file)) counts.beyond += times;
    else if (times > 0) {
      const sketched = codebase.open(file);
      if (!sketched) continue;
      const document = await parse(sketched);
      const uses = usesIn(
        document,
        name,
        Math.max(0, usesLeft),
        /^\p{Lu}/u.test(qualifier ?? "") ? qualifier : undefined,
      );
      all.push(...definedIn(document, file.role, sought));
      const isInTests = inlineTestsOf(document);
      const [own, inTests] = [false, true].map((wanted) =>
        uses.sites.filter(({ lines }) => isInTests(lines[0]) === wanted),
      );
      users.push({ ...uses, sites: own ?? [], document, role: file.role });
      if (inTests?.length) users.push({ ...NO_USES, sites: inTests, document, role: "test" });
      usesLeft -= uses.sites.reduce((sum, { lines }) => sum + lines.length, 0);
      counts.beyond += uses.beyond;
    }
  }
  // A file that has the type's name is likelier to mean this member than one that does not.
  const isUnsure = ({ document }: Using) => Number(qualifier !== undefined && !document.text.includes(qualifier));
  users.sort((a, b) => byRole(a.role, b.role) || isUnsure(a) - isUnsure(b));
  return { sought, ...sortOut(sought, all), users, ...counts };
};

const findEach = async (codebase: Codebase, symbols: ReadonlyArray<string>, mostUses: number) => {
  const found: Array<Found> = [];
  for (const symbol of new Set(symbols)) found.push(await find(codebase, soughtOf(symbol), mostUses));
  return found;
};

export const findSymbols = async (codebase: Codebase, query: Query, symbols: ReadonlyArray<string>) => {
  const found = await findEach(codebase, symbols, Math.max(MAX_USES, query.limit));
  return symbolSelection(found, query, isFavoured(priorsFor(query.task, false).test));
};

/** The definitions alone. */
export const findDefinitions = async (
  codebase: Codebase,
  { budget }: Query,
  symbols: ReadonlyArray<string>,
): Promise<Selection> => {
  const found = await findEach(codebase, symbols, MAX_USES);
  const passages = found.flatMap(({ definitions }) => definitions.map((each) => definitionPassage(each, budget)));
  return { passages, total: passages.length, inputBytes: 0 };
};

const MAX_NAMED = 6;
/** A name that more files define says too little about which is meant, unless one of them is ranked. */
const MAX_NAMED_DEFINERS = 8;

/** For each name that a task or its terms give as code, the definition that is likeliest meant. */
export const namedDefinitions = async (
  codebase: Codebase,
  question: Question,
  ranked: ReadonlyArray<{ readonly file: CorpusFile; readonly document: Document }>,
) => {
  const found: Array<Defined> = [];
  for (const sought of namesAsCode(question).slice(0, MAX_NAMED).map(soughtOf)) {
    const known = sortOut(
      sought,
      ranked.flatMap(({ document, file }) => definedIn(document, file.role, sought)),
    );
    const isRare = filesDefining(codebase.corpus, sought.name).length <= MAX_NAMED_DEFINERS;
    const isSettled = known.isExact && known.definitions[0]?.role === "source";
    const {
      definitions: [best],
      isExact,
    } = isSettled || !isRare ? known : sketchedDefinitions(codebase, sought);
    if (!best || !(isExact || isRare) || !isFavoured(question.priors[best.role])) continue;
    const document = await codebase.parsed(best.document, [best.definition]);
    const exact = definedIn(document, best.role, sought).find(
      ({ definition }) => definition.end >= best.definition.line,
    );
    found.push(exact ?? best);
  }
  return found;
};
