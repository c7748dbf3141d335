// The lines that have the caller's own terms, which a search quotes whatever the ranking says.
import { Number as Numbers, RegExp as RegExps, String as Strings } from "effect";
import type { Document } from "../../domain/code/document.ts";
import { isSourcePath, roleOf } from "../../domain/code/file-roles.ts";
import { isDistinct } from "../../domain/code/meanings.ts";
import { enclosing } from "../../domain/code/outline.ts";
import type { RareTerm } from "../../domain/code/loose-ends.ts";
import { namesAsCode } from "../../domain/code/mentions.ts";
import { type Question, questionOf } from "../../domain/code/question.ts";
import type { Planned } from "../../domain/code/quote-plan.ts";
import { codeOf } from "../../domain/code/statements.ts";
import { filesNaming, isInImport, lineAt, offsetsOf } from "../../domain/code/symbols.ts";
import type { Query } from "../../domain/reply/selection.ts";
import { plural } from "../../domain/text/plural.ts";
import { TOKEN } from "../../domain/text/words.ts";
import type { Codebase } from "../../services/codebase.ts";
import { MAX_READ_BYTES, openerFor } from "./symbols.ts";

/** A term is rare if at most so many files of source have its words, and so many lines of code have it. */
const [RARE_FILES, RARE_LINES] = [24, 16];
/** A term that occurs more often than this, comments and imports included, is not looked at more closely. */
const MAX_OCCURRENCES = 100;
const MAX_TERMS = 50;
/** A reply has one place with a rare term for each so many bytes. */
const RARE_SITE_BYTES = 600;
/** A sign that is part of a word, as in `5#L`, and that neither prose nor a path would put there. */
const SIGN_IN_A_WORD = /(?<=\w)[#{[@$%^&*+~|]|[#{[@$%^&*+~|](?=\w)/g;

/** The places of a file that have one of some spellings outside comments and imports, by their definitions. */
const sitesIn = (document: Document, spellings: Iterable<string>): ReadonlyArray<Planned> => {
  const offsets = [...new Set(spellings)].flatMap((spelling) => offsetsOf(document.text, spelling));
  const all = new Set(offsets.filter((at) => codeOf(document)[at] !== " ").map((at) => lineAt(document, at)));
  const lines = [...all].filter((line) => !isInImport(document, line)).sort((a, b) => a - b);
  const byOwner = Map.groupBy(lines, (line) => enclosing(document.outline, line) ?? line);
  return Array.from(byOwner, ([owner, own]) => ({
    document,
    owner: typeof owner === "number" ? undefined : owner,
    lines: own,
  }));
};

const linesAt = (sites: ReadonlyArray<Planned>) => Numbers.sumAll(sites.map(({ lines }) => lines.length));

const sourcesWith = ({ corpus }: Codebase, term: string) => {
  const [some = [], ...others] = (term.match(TOKEN) ?? [])
    .map((word) => new Set(filesNaming(corpus, word)))
    .filter(({ size }) => size > 0);
  return [...some].filter(
    (file) => file.role === "source" && isSourcePath(file.path) && others.every((each) => each.has(file)),
  );
};

/** Such a name may be a field that is read through its getter. */
const IN_CAMEL_CASE = /^[a-z]+[A-Z]\w*$/;
const IN_CAPITALS = /\b\p{Lu}[\p{Lu}\p{N}_]{2,}\b/gu;

/** The rare ones among a question's terms, in any letter case or, if that is too common, as they are written. */
export const rareTerms = async (
  codebase: Codebase,
  query: Query,
  symbols: ReadonlyArray<string>,
): Promise<ReadonlyArray<RareTerm>> => {
  const { title, isLong } = questionOf(query);
  const given = new Set(query.terms.slice(0, MAX_TERMS));
  const inTask = isLong ? [] : [...namesAsCode({ title, symbols: [] }), ...(title.match(IN_CAPITALS) ?? [])];
  const open = openerFor(codebase);
  const found: Array<RareTerm> = [];
  const getters = [...given].flatMap((term) => (IN_CAMEL_CASE.test(term) ? `get${Strings.capitalize(term)}` : []));
  for (const term of new Set([...given, ...getters, ...inTask.filter((name) => !symbols.includes(name))])) {
    const files = sourcesWith(codebase, term);
    if (files.length > RARE_FILES) continue;
    await codebase.breathe(() => `Looking for ${term}`);
    const texts = files.map((file) => codebase.text(file) ?? "");
    const sitesOf = (flags: string) => {
      const pattern = new RegExp(RegExps.escape(term), flags);
      const spellings = texts.map((text) => [...new Set(text.match(pattern))]);
      const counts = texts.map((text, at) => spellings[at]?.flatMap((each) => offsetsOf(text, each)).length ?? 0);
      if (Numbers.sumAll(counts) > MAX_OCCURRENCES) return undefined;
      const documents = files.flatMap((file, at) => (counts[at] ? [{ document: open(file), at }] : []));
      if (documents.some(({ document }) => !document)) return undefined;
      const sites = documents.flatMap(({ document, at }) => (document ? sitesIn(document, spellings[at] ?? []) : []));
      return linesAt(sites) <= RARE_LINES ? sites : undefined;
    };
    const isGiven = given.has(term) || getters.includes(term);
    const sites = (isGiven ? sitesOf("gi") : undefined) ?? sitesOf("g") ?? [];
    if (sites.length > 0) found.push({ term, isGiven, sites });
  }
  return found.sort((a, b) => linesAt(a.sites) - linesAt(b.sites));
};

/** An ordinary word in more places than this has other meanings too, so it counts only in so many of the best files. */
const [FEW_PLACES, BEST_FILES] = [4, 3];

/**
 * The places with a term that the caller gave, by definition, the rarest term's first. A sign in a short task counts
 * as a term where the best file has it as a whole string, since that is how code looks for it.
 */
export const rareLines = (
  rare: ReadonlyArray<RareTerm>,
  { task, terms, budget }: Query,
  { isLong }: Question,
  ranked: ReadonlyArray<{ readonly document: Document }>,
): ReadonlyArray<Planned> => {
  const documents = ranked.map(({ document }) => document);
  const rankOf = ({ document: { path } }: Planned) => {
    const rank = documents.findIndex((each) => each.path === path);
    return rank < 0 ? documents.length : rank;
  };
  const bestSources = documents.slice(0, BEST_FILES).filter(({ path = "" }) => roleOf(path) === "source");
  const signs = new Set(isLong ? [] : task.match(SIGN_IN_A_WORD));
  const bySign = documents
    .slice(0, 1)
    .flatMap((best) => Array.from(signs, (sign) => sitesIn(best, [`"${sign}"`, `'${sign}'`])))
    .filter((sites) => linesAt(sites) <= RARE_LINES);
  const ofTerms = rare
    .filter(({ isGiven }) => isGiven)
    .map(({ term, sites }) =>
      isDistinct(term) || sites.length <= FEW_PLACES ? sites : sites.filter((site) => rankOf(site) < BEST_FILES),
    );
  // A name that is common in the project may still be rare in the best files.
  const ofCommonTerms = terms
    .slice(0, MAX_TERMS)
    .filter((term) => isDistinct(term) && !rare.some((each) => each.term === term))
    .map((term) => bestSources.flatMap((document) => sitesIn(document, [term])))
    .filter((sites) => linesAt(sites) <= RARE_LINES);
  const all = [...bySign, ...ofTerms, ...ofCommonTerms]
    .sort((a, b) => linesAt(a) - linesAt(b))
    .flatMap((sites) => sites.toSorted((a, b) => rankOf(a) - rankOf(b)))
    .flatMap((site) => {
      // A ranked file has the parser's outline.
      const document = documents[rankOf(site)] ?? site.document;
      return site.lines.map((line) => ({ document, line, owner: enclosing(document.outline, line) }));
    });
  const sites = Map.groupBy(all, ({ document, owner, line }) => `${document.path} ${owner?.line ?? -line}`);
  return [...sites.values()].slice(0, Math.ceil(budget / RARE_SITE_BYTES)).flatMap((same) => {
    const lines = [...new Set(same.map(({ line }) => line))].sort((a, b) => a - b);
    return same.slice(0, 1).map(({ document, owner }) => ({ document, owner, lines }));
  });
};

/** A term with such a sign means its very spelling, which the index does not hold. */
const HAS_SIGN = /[^\p{L}\p{M}\p{N}\s_.'-]/u;
/** What one line takes with its heading, and the share of a reply that such lines may have. */
const [LITERAL_LINE_BYTES, LITERAL_SHARE] = [110, 0.4];

/** The lines of source that have such a term, as grep finds them, and a note if they are not all. */
export const literalLines = async (codebase: Codebase, { terms, budget }: Query) => {
  const literals = terms.filter((term) => HAS_SIGN.test(term) && !term.includes("\n"));
  const files = literals.length > 0 ? codebase.corpus.files.filter((file) => file?.role === "source") : [];
  const literal: Array<Planned> = [];
  let [room, linesLeft, more] = [MAX_READ_BYTES, Math.floor((budget * LITERAL_SHARE) / LITERAL_LINE_BYTES), 0];
  for (const file of files) {
    if (!file || (room -= file.listed.size) < 0) break;
    await codebase.breathe(() => `Reading ${file.path}`);
    const text = codebase.text(file) ?? "";
    const has = (some: string) => literals.some((term) => some.includes(term));
    const all = has(text) ? text.split("\n").flatMap((line, at) => (has(line) ? [at + 1] : [])) : [];
    const document = all.length > 0 && linesLeft > 0 ? codebase.open(file) : undefined;
    const shown = document ? all.slice(0, linesLeft) : [];
    for (const line of shown)
      if (document) literal.push({ document, owner: enclosing(document.outline, line), lines: [line] });
    [linesLeft, more] = [linesLeft - shown.length, more + all.length - shown.length];
  }
  const named = literals.join(" or ");
  const notes = [
    more > 0 &&
      `${plural(more, "more line")} of source also ${more > 1 ? "have" : "has"} ${named}. Pass a scope or a larger max_bytes.`,
    room < 0 && `Only ${MAX_READ_BYTES / 1e6} MB of source were read for ${named}. Pass a scope.`,
    room >= 0 &&
      more === 0 &&
      literals.length > 0 &&
      `${literal.length > 0 ? "Every" : "No"} line of source ${literal.length > 0 ? `that has ${named} is quoted` : `has ${named}`}.`,
  ];
  return { literal, notes: notes.filter((note) => note !== false) };
};
