// The lines that have the caller's own terms, which a search quotes whatever the ranking says.
import { RegExp as RegExps } from "effect";
import type { Document } from "../../domain/code/document.ts";
import { isSourcePath } from "../../domain/code/file-roles.ts";
import { enclosing } from "../../domain/code/outline.ts";
import type { Question } from "../../domain/code/question.ts";
import type { Planned } from "../../domain/code/quote-plan.ts";
import { codeLine, codeOf } from "../../domain/code/statements.ts";
import { filesNaming, IMPORT, lineAt, offsetsOf } from "../../domain/code/symbols.ts";
import type { Query } from "../../domain/reply/selection.ts";
import { plural } from "../../domain/text/plural.ts";
import { TOKEN } from "../../domain/text/words.ts";
import type { Codebase, CorpusFile } from "../../services/codebase.ts";
import { MAX_READ_BYTES, openerFor } from "./symbols.ts";

/** A term is rare if at most so many files of source have its words, and so many lines of code have it. */
const [RARE_FILES, RARE_LINES] = [12, 16];
const MAX_TERMS = 50;
/** A reply has one place with a rare term for each so many bytes. */
const RARE_SITE_BYTES = 600;
/** A sign that is part of a word, as in `5#L`, and that neither prose nor a path would put there. */
const SIGN_IN_A_WORD = /(?<=\w)[#{[@$%^&*+~|]|[#{[@$%^&*+~|](?=\w)/g;

/** The lines that have one of some spellings outside comments and imports. */
const hitsIn = (document: Document, spellings: Iterable<string>) => {
  const offsets = [...new Set(spellings)].flatMap((spelling) => offsetsOf(document.text, spelling));
  const lines = new Set(offsets.filter((at) => codeOf(document)[at] !== " ").map((at) => lineAt(document, at)));
  return [...lines].filter((line) => !IMPORT.test(codeLine(document, line))).map((line) => ({ document, line }));
};

const sourcesWith = ({ corpus }: Codebase, term: string) => {
  const [some = [], ...others] = (term.match(TOKEN) ?? [])
    .map((word) => new Set(filesNaming(corpus, word)))
    .filter(({ size }) => size > 0);
  return [...some].filter(
    (file) => file.role === "source" && isSourcePath(file.path) && others.every((each) => each.has(file)),
  );
};

/**
 * The lines of code that have a rare term in any letter case, by definition, the rarest term's first. A sign in a
 * short task counts as a term where the best file has it as a whole string, since that is how code looks for it.
 */
export const rareLines = async (
  codebase: Codebase,
  { task, terms, budget }: Query,
  { isLong }: Question,
  ranked: ReadonlyArray<{ readonly file: CorpusFile; readonly document: Document }>,
): Promise<ReadonlyArray<Planned>> => {
  const open = openerFor(codebase, new Map(ranked.map(({ file, document }) => [file, document])));
  const ranks = new Map(ranked.map(({ file }, rank) => [file, rank]));
  const signs = new Set(isLong ? [] : task.match(SIGN_IN_A_WORD));
  const byTerm = ranked
    .slice(0, 1)
    .flatMap(({ document }) => Array.from(signs, (sign) => hitsIn(document, [`"${sign}"`, `'${sign}'`])));
  for (const term of new Set(terms.slice(0, MAX_TERMS))) {
    const files = sourcesWith(codebase, term);
    if (files.length > RARE_FILES) continue;
    await codebase.breathe(() => `Looking for ${term}`);
    const pattern = new RegExp(RegExps.escape(term), "gi");
    const documents = files
      .sort((a, b) => (ranks.get(a) ?? ranks.size) - (ranks.get(b) ?? ranks.size))
      .flatMap((file) => open(file) ?? []);
    byTerm.push(documents.flatMap((document) => hitsIn(document, document.text.match(pattern) ?? [])));
  }
  const hits = byTerm
    .filter(({ length }) => length <= RARE_LINES)
    .sort((a, b) => a.length - b.length)
    .flat()
    .map((hit) => ({ ...hit, owner: enclosing(hit.document.outline, hit.line) }));
  const sites = Map.groupBy(hits, ({ document, owner, line }) => `${document.path} ${owner?.line ?? -line}`);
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
