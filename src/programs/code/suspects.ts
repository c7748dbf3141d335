// Finds the functions that may be at fault for some failed tests: those that the tests reach, and those with their words.
import { isHop, isSameLanguage, type Placed } from "../../domain/code/calls.ts";
import type { Document } from "../../domain/code/document.ts";
import { type Definition, holds } from "../../domain/code/outline.ts";
import { Field } from "../../domain/code/postings.ts";
import { questionOf } from "../../domain/code/question.ts";
import { shortlist } from "../../domain/code/shortlist.ts";
import { filesDefining } from "../../domain/code/symbols.ts";
import type { Term } from "../../domain/code/terms.ts";
import { cluesOf } from "../../domain/logs/source-clues.ts";
import { type Library, linksFrom, reachedFrom, type Shares } from "../../domain/logs/source-graph.ts";
import { suspectPassages } from "../../domain/logs/source-quotes.ts";
import { type Evidence, suspectsAmong } from "../../domain/logs/source-suspects.ts";
import { type Failures, isTest, isTestFile } from "../../domain/logs/source-tests.ts";
import type { Selection } from "../../domain/reply/selection.ts";
import { memoized } from "../../domain/work/memoized.ts";
import type { Codebase, CorpusFile } from "../../services/codebase.ts";

/** The allowance of one search. */
const MAX_OPENED_BYTES = 2_500_000;
const MAX_FOLLOWED = 1200;
/** A name that more files define is not followed out of its own. */
const MAX_HOMES = 40;
/** So many files are read for their words alone, and so many for having changed. */
const [MATCHED_FILES, CHANGED_FILES] = [12, 30];
const MAX_QUESTION_CHARS = 4000;

/** Opens each file once, for as long as the allowance lasts. */
const libraryOf = (codebase: Codebase) => {
  let room = MAX_OPENED_BYTES;
  const opened = new Map<CorpusFile, Document | undefined>();
  const open = (file: CorpusFile | undefined) => {
    if (file && !opened.has(file) && file.listed.size <= room) {
      room -= file.listed.size;
      opened.set(file, codebase.open(file));
    }
    return file && opened.get(file);
  };
  const homesOf = memoized((name: string) => filesDefining(codebase.corpus, name));
  const placesIn = memoized((document: Document) => memoized((definition: Definition) => ({ document, definition })));
  const namesIn = memoized(({ outline }: Document) => Map.groupBy(outline, ({ name }) => name));
  const library: Library = {
    place: (document, definition) => placesIn(document)(definition),
    meanings(name, own) {
      // Tests may use one another's helpers, but the source uses no test.
      const homes = homesOf(name).filter(
        ({ role, path }) =>
          (role === "source" || (role === "test" && isTestFile(own))) && isSameLanguage(path, own.path),
      );
      const others = homes.length > MAX_HOMES ? [] : homes.flatMap((file) => open(file) ?? []);
      return [...new Set([own, ...others])].flatMap((document) =>
        (namesIn(document).get(name) ?? []).flatMap((each) =>
          each.kind === "section" ? [] : placesIn(document)(each),
        ),
      );
    },
    linksOf: memoized((from: Placed): Shares => linksFrom(from, library)),
  };
  return { library, open, opened };
};

/** In the files with no failure, the index's counts stand for the tests. */
const passingIn =
  ({ corpus }: Codebase) =>
  (term: Term, except: ReadonlySet<Document>) => {
    let count = 0;
    corpus.visit(term, (at, field, times) => {
      const file = corpus.files[at];
      if (field === Field.body && file?.role === "test" && !except.values().some(({ path }) => path === file.path))
        count += Math.sqrt(times);
    });
    return count;
  };

/** The candidates for some failures, and what is known against them. */
export const investigate = async (codebase: Codebase, { reports, changes }: Failures) => {
  const { library, open, opened } = libraryOf(codebase);
  const byPath = new Map(codebase.corpus.files.flatMap((file) => (file ? [[file.path, file]] : [])));
  const located = reports.map((report) => ({
    ...report,
    stack: report.stack.flatMap(({ path, line }) => {
      const document = open(byPath.get(path));
      return document && line < document.lineOffsets.length ? { document, line } : [];
    }),
  }));
  const framed = [...opened.keys()];
  const isCandidate = (file: CorpusFile | undefined) =>
    file?.role === "source" && framed.some(({ path }) => isSameLanguage(path, file.path));

  const said = reports.map(({ name, message }) => `${name}\n${message}`).join("\n");
  // With the word "test" in it, a question would favour the tests.
  const question = questionOf({ task: said.slice(0, MAX_QUESTION_CHARS).replace(/test/gi, ""), terms: [] });
  const matched = shortlist(codebase.corpus, question, MATCHED_FILES).candidates.map(({ file }) => file);
  const edited = [...new Set(changes.flatMap(({ lines }) => [...lines.keys()]))]
    .map((path) => byPath.get(path))
    .filter(isCandidate);
  for (const file of [...matched.filter(isCandidate), ...edited.slice(0, CHANGED_FILES)]) open(file);

  const clues = cluesOf(located, library, passingIn(codebase));
  const [graph, reached] = [new Map<Placed, Shares>(), new Map<Placed, number>()];
  for (const { placed, likelihood, links } of reachedFrom(clues.starts, library).take(MAX_FOLLOWED)) {
    graph.set(placed, links);
    reached.set(placed, likelihood);
    await codebase.breathe(() => `Followed ${graph.size} definitions`);
  }
  const candidates = [...opened].flatMap(([file, document]) => {
    if (!document || !isCandidate(file)) return [];
    return document.outline.flatMap((each) =>
      isHop(each) && !isTest({ document, definition: each }) ? library.place(document, each) : [],
    );
  });
  const changeIn = ({ document: { path = "" }, definition }: Placed) =>
    changes
      .map(({ age, lines }) => ({ age, lines: lines.get(path)?.filter((line) => holds(definition, line)) ?? [] }))
      .find(({ lines }) => lines.length > 0);
  return { candidates, evidence: { ...clues, graph, reached, changeIn } satisfies Evidence };
};

export const findSuspects = async (codebase: Codebase, failures: Failures): Promise<Selection> => {
  const { candidates, evidence } = await investigate(codebase, failures);
  const passages = suspectPassages(suspectsAmong(candidates, evidence), evidence);
  return { passages, total: passages.length, inputBytes: 0 };
};
