// A trace: where it starts, how well each function that it reaches fits the task, and its reply.
import { isHop, type Placed } from "../../domain/code/calls.ts";
import { caveatsOf } from "../../domain/code/caveats.ts";
import { chainSelection } from "../../domain/code/chain-reply.ts";
import { chooseChain, type Hop } from "../../domain/code/chain.ts";
import { highest, matchChunk, rankChunks } from "../../domain/code/chunk-ranks.ts";
import type { RareTerm } from "../../domain/code/loose-ends.ts";
import { isFavoured, namesAsCode } from "../../domain/code/mentions.ts";
import { holds } from "../../domain/code/outline.ts";
import { type Lexicon, matchName, questionOf } from "../../domain/code/question.ts";
import { wholeDefinition } from "../../domain/code/quotes.ts";
import { soughtOf } from "../../domain/code/symbols.ts";
import type { Query, Selection } from "../../domain/reply/selection.ts";
import type { Codebase } from "../../services/codebase.ts";
import { callGraph, MAX_HOMES } from "./call-graph.ts";
import { rankFiles, search } from "./search.ts";
import { sketchedDefinitions } from "./symbols.ts";

const MATCHED_FILES = 8;
const MAX_MATCHES = 12;
const MAX_END_DEFINITIONS = 12;
const MAX_PARSED_CHARS = 200_000;

/** The functions that match best, each with its odds against the very best. */
const bestMatches = (lexicon: Lexicon, files: ReturnType<typeof rankFiles>["files"]) => {
  const all = files
    .filter(({ prior }) => isFavoured(prior) || !files.some((other) => isFavoured(other.prior)))
    .flatMap(({ document, score, lines }) => {
      const chunks = rankChunks(lexicon, document, lines);
      const base = score - (chunks[0]?.score ?? 0);
      return chunks.flatMap(({ owner, score: own }) =>
        owner && isHop(owner) ? [{ document, definition: owner, odds: base + own }] : [],
      );
    })
    .sort((a, b) => b.odds - a.odds)
    .slice(0, MAX_MATCHES);
  return all.map((each) => ({ ...each, share: Math.exp((each.odds - (all[0]?.odds ?? 0)) / 3) }));
};

/** A term that more functions have than this points to none of them in particular. */
const MAX_WAYPOINTS_A_TERM = 3;
const WAYPOINT_SHARE = 0.8;

/** For each term, the functions that it names or the methods of the type that it names, or else those that have it. */
const waypointsOf = (codebase: Codebase, { terms }: Query, rare: ReadonlyArray<RareTerm>) =>
  terms.slice(0, MAX_END_DEFINITIONS).flatMap((term): ReadonlyArray<ReadonlyArray<Placed>> => {
    const named = sketchedDefinitions(codebase, soughtOf(term), MAX_HOMES)
      .definitions.filter(({ role }) => role === "source")
      .flatMap(({ document, definition: own }) =>
        document.outline
          .filter((each) => each.kind === "function" && (each.line === own.line || each.memberOf?.line === own.line))
          .map((definition) => ({ document, definition })),
      );
    if (named.length > 0) return [named.slice(0, MAX_END_DEFINITIONS)];
    const having = (rare.find((each) => each.term === term)?.sites ?? []).flatMap(({ document, owner }) =>
      owner && isHop(owner) ? [{ document, definition: owner }] : [],
    );
    return having.length > MAX_WAYPOINTS_A_TERM ? [having] : having.map((each) => [each]);
  });

/** The same definitions with the parser's bounds, as far as the allowance goes. */
const parsedHops = async (codebase: Codebase, chain: ReadonlyArray<Hop>) => {
  const exact = new Map<Hop, Placed>();
  let room = MAX_PARSED_CHARS;
  for (const [sketched, own] of Map.groupBy(chain, ({ document }) => document)) {
    if ((room -= sketched.text.length) < 0) break;
    const document = await codebase.parsed(
      sketched,
      own.map(({ definition }) => definition),
    );
    for (const hop of own) {
      const definition = document.outline.findLast(
        (each) => each.name === hop.definition.name && holds(each, hop.definition.line),
      );
      if (definition) exact.set(hop, { document, definition });
    }
  }
  return (hop: Hop) => exact.get(hop) ?? hop;
};

export const trace = async (
  codebase: Codebase,
  query: Query,
  symbols: ReadonlyArray<string>,
  rare: ReadonlyArray<RareTerm>,
): Promise<Selection> => {
  const withSymbols = { ...query, terms: [...symbols, ...query.terms] };
  const question = questionOf(withSymbols);
  const { lexicon, files } = rankFiles(codebase, question, MATCHED_FILES);
  const graph = callGraph(codebase, lexicon);

  const named = [...new Set([...symbols, ...namesAsCode(questionOf({ task: query.task, terms: [] }))])].map(
    (written) => {
      const { definitions } = sketchedDefinitions(codebase, soughtOf(written), MAX_END_DEFINITIONS);
      const own = definitions.filter(
        ({ definition, role }) => isHop(definition) && (symbols.includes(written) || role === "source"),
      );
      return { written, isKnown: definitions.length > 0, hops: own.slice(0, MAX_END_DEFINITIONS).map(graph.hopOf) };
    },
  );
  const ends = named.map(({ hops }) => hops).filter(({ length }) => length > 0);
  const matches = bestMatches(lexicon, files).map((each) => ({ hop: graph.hopOf(each), share: each.share }));
  const waypoints = waypointsOf(codebase, query, rare).map((group) => group.map(graph.hopOf));
  if (ends.length + waypoints.length + matches.length === 0) {
    const found = await search(codebase, withSymbols, rare);
    return { ...found, notes: ["No function matches, so there is no chain to follow.", ...(found.notes ?? [])] };
  }
  const starts = [
    ...ends.flat().map((hop) => ({ hop, share: 1 })),
    ...waypoints.flatMap((group) => group.map((hop) => ({ hop, share: WAYPOINT_SHARE / Math.sqrt(group.length) }))),
    ...matches.map(({ hop, share }) => ({ hop, share: share * (ends.length > 0 ? 0.4 : 1) })),
  ];
  for (const { hop, share } of starts)
    for (const direction of ["callees", "callers"] as const) graph.expand(hop, direction, share);

  const hops = await graph.explore();
  const fits = hops.map(({ document, definition }) => {
    const match = matchChunk(lexicon, document, wholeDefinition(definition));
    const ofType = matchName(lexicon, definition.memberOf?.name ?? "");
    return (match ? match.words + 2 * match.name + match.pairs : 0) + 2 * ofType.worth * ofType.share;
  });
  const bestFit = highest(fits) || 1;
  hops.forEach((hop, at) => (hop.worth = 0.7 * ((fits[at] ?? 0) / bestFit) ** 1.5));
  for (const { hop, share } of matches.toReversed()) hop.worth = Math.max(hop.worth, (hop.worth + share) / 1.7);

  const chain = chooseChain({ ends, waypoints, matches: matches.map(({ hop }) => hop) }, query.budget);
  const found = chainSelection(
    lexicon,
    chain,
    graph.registrationsIn(chain),
    await parsedHops(codebase, chain),
    query.budget,
  );
  const unknown = named.filter(({ written, isKnown }) => !isKnown && symbols.includes(written));
  const notes = unknown.map(({ written }) => `No definition of ${written} was found, so the chain does not reach it.`);
  return {
    ...found,
    notes: [
      ...notes,
      ...(found.notes ?? []),
      ...(symbols.length > 0 ? [] : caveatsOf(codebase.corpus, lexicon, query, true)),
    ],
  };
};
