// Follows calls and references outwards from the best matches, the likeliest first, until its allowance is spent.
import {
  calledAs,
  hopAround,
  isHop,
  isSameLanguage,
  likelihoodOf,
  mayBeLink,
  mayLeaveFile,
  nearness,
  type Placed,
  type Reference,
  receiversIn,
  referencesIn,
  sendsIn,
} from "../../domain/code/calls.ts";
import { caveatsOf } from "../../domain/code/caveats.ts";
import { chainSelection, chooseChain, type Hop } from "../../domain/code/chain.ts";
import { highest, matchChunk, rankChunks } from "../../domain/code/chunk-ranks.ts";
import type { Document } from "../../domain/code/document.ts";
import type { RareTerm } from "../../domain/code/loose-ends.ts";
import { isFavoured, namesAsCode } from "../../domain/code/mentions.ts";
import { holds } from "../../domain/code/outline.ts";
import { type Lexicon, matchName, questionOf } from "../../domain/code/question.ts";
import { wholeDefinition } from "../../domain/code/quotes.ts";
import { filesDefining, filesNaming, lineAt, offsetsOf, soughtOf } from "../../domain/code/symbols.ts";
import type { Query, Selection } from "../../domain/reply/selection.ts";
import { stem, words } from "../../domain/text/words.ts";
import { memoized } from "../../domain/work/memoized.ts";
import type { Codebase, CorpusFile } from "../../services/codebase.ts";
import { rankFiles, search } from "./search.ts";
import { sketchedDefinitions } from "./symbols.ts";

/** The allowance of one trace. */
const MAX_EXPANSIONS = 160;
const MAX_OPENED_BYTES = 1_500_000;
/** For one name: the files that are tried as its home, and as its callers. */
const [MAX_HOMES, MAX_CALLER_FILES] = [4, 8];
/** A name that more files define is not followed out of its own. */
const MAX_WEIGHED_HOMES = 100;
const [LEAST_LIKELIHOOD, BY_CHANNEL] = [0.25, 0.9];
const LEAST_PRIORITY = 0.02;

/** A word that weighs less in the task is no topic of it. */
const TOPIC_WEIGHT = 0.6;
const MATCHED_FILES = 8;
const MAX_MATCHES = 12;
const MAX_END_DEFINITIONS = 12;
/** The room that a hop takes on average, and the most hops that one reply has. */
const HOP_BYTES = 720;
/** Terms say what the caller is after, so there are fewer hops, and room is left for the lines that have them. */
const HOP_BYTES_BY_TERMS = 1200;
const [MIN_HOPS, MAX_HOPS] = [4, 30];
const MAX_PARSED_CHARS = 200_000;

/** Something to look at, if it becomes the most promising. */
interface Lead {
  readonly priority: number;
  follow(): void;
}

/** The graph of calls, which grows as leads are followed. */
const callGraph = (codebase: Codebase, lexicon: Lexicon) => {
  const hops = new Map<string, Hop>();
  const leads: Array<Lead> = [];
  const expanded = { callees: new Set<Hop>(), callers: new Set<Hop>() };
  const asked = new Set(
    lexicon.question.concepts.filter(({ weight }) => weight >= TOPIC_WEIGHT).map(({ word }) => stem(word)),
  );
  let room = MAX_OPENED_BYTES;

  const isSearched = ({ role }: CorpusFile) => role === "source" || isFavoured(lexicon.question.priors[role]);
  const homesOf = memoized((name: string) => filesDefining(codebase.corpus, name).filter(isSearched));
  const referencesOf = memoized((hop: Hop) => Map.groupBy(referencesIn(hop).filter(mayBeLink), ({ name }) => name));
  const open = memoized((file: CorpusFile) => ((room -= file.listed.size) >= 0 ? codebase.open(file) : undefined));

  const hopOf = ({ document, definition }: Placed) => {
    const key = `${document.path}:${definition.line}`;
    const hop = hops.get(key) ?? {
      document,
      definition,
      worth: 0,
      topics: new Set(words(definition.symbol)).intersection(asked),
      callees: new Map(),
      callers: new Map(),
      unresolved: new Set(),
    };
    hops.set(key, hop);
    return hop;
  };

  const link = (from: Hop, references: ReadonlyArray<Reference>, placed: Placed) => {
    const homes = placed.document.path === from.document.path ? 1 : homesOf(calledAs(placed.definition)).length;
    const likelihood = highest(references.map((reference) => likelihoodOf(from, reference, placed, homes)));
    return connect(
      from,
      placed,
      likelihood,
      references.map(({ line }) => line),
    );
  };

  const connect = (from: Hop, placed: Placed, likelihood: number, lines: ReadonlyArray<number>) => {
    const to = likelihood >= LEAST_LIKELIHOOD ? hopOf(placed) : from;
    if (to === from) return undefined;
    const found = { likelihood, lines };
    from.callees.set(to, found);
    to.callers.set(from, found);
    return { to, likelihood };
  };

  /** A name that has the task's words is followed sooner. */
  const appeal = (name: string) => 0.7 + 0.3 * Math.min(1, (3 * matchName(lexicon, name).worth) / lexicon.totalWorth);

  const expand = (hop: Hop, direction: "callees" | "callers", priority: number) => {
    const follow = () => {
      if (expanded[direction].has(hop)) return;
      expanded[direction].add(hop);
      (direction === "callees" ? followCalls : followCallers)(hop, priority);
    };
    leads.push({ priority, follow });
  };

  const followSends = (from: Hop, priority: number) => {
    for (const [channel, line] of sendsIn(from)) {
      const files = filesNaming(codebase.corpus, channel).filter(
        (file) => isSearched(file) && nearness(from.document, { receiver: undefined }, file.path) > 0,
      );
      for (const document of files.slice(0, MAX_HOMES).flatMap((file) => open(file) ?? [])) {
        for (const definition of receiversIn(document, channel)) {
          const found = connect(from, { document, definition }, BY_CHANNEL, [line]);
          if (found) expand(found.to, "callees", priority * BY_CHANNEL);
        }
      }
    }
  };

  const followCalls = (from: Hop, priority: number) => {
    followSends(from, priority);
    for (const [name, references] of referencesOf(from)) {
      const linkInto = (document: Document | undefined) => {
        for (const definition of document?.outline ?? []) {
          const found =
            document &&
            isHop(definition) &&
            calledAs(definition) === name &&
            link(from, references, { document, definition });
          if (found) expand(found.to, "callees", priority * found.likelihood * appeal(name));
        }
      };
      linkInto(from.document);
      const outward = references.find(({ isCall }) => isCall) ?? references.find(mayLeaveFile);
      if (!outward) continue;
      const all = homesOf(name);
      const homes =
        all.length > MAX_WEIGHED_HOMES
          ? all
          : all.filter(({ path }) => path !== from.document.path && isSameLanguage(path, from.document.path));
      const nearest = (homes.length > MAX_WEIGHED_HOMES ? [] : homes)
        .map((file) => ({ file, near: nearness(from.document, outward, file.path) }))
        .filter(({ near }) => near > 0 || homes.length <= MAX_HOMES)
        .sort((a, b) => b.near - a.near)
        .slice(0, MAX_HOMES);
      if (homes.length > MAX_HOMES && nearest.length === 0 && outward.isCall && outward.receiver)
        from.unresolved.add(name);
      for (const { file, near } of nearest) {
        leads.push({
          priority: priority * appeal(name) * Math.max(near, 1 / homes.length, 0.3),
          follow: () => linkInto(open(file)),
        });
      }
    }
  };

  const followCallers = (to: Hop, priority: number) => {
    const name = calledAs(to.definition);
    const linkFrom = (document: Document | undefined) => {
      if (!document) return;
      const callers = new Set(
        offsetsOf(document.text, name)
          .slice(0, 100)
          .flatMap((at) => hopAround(document, lineAt(document, at)) ?? []),
      );
      for (const definition of callers) {
        const from = hopOf({ document, definition });
        const found = link(from, referencesOf(from).get(name) ?? [], to);
        if (found)
          expand(from, "callers", (priority * found.likelihood * appeal(definition.name)) / callers.size ** 0.25);
      }
    };
    linkFrom(to.document);
    const files = filesNaming(codebase.corpus, name).filter(
      (file) => isSearched(file) && file.path !== to.document.path && isSameLanguage(file.path, to.document.path),
    );
    const shared = ({ path }: CorpusFile) =>
      path.split("/").findIndex((part, at) => part !== to.document.path?.split("/")[at]);
    const nearest =
      files.length > MAX_CALLER_FILES
        ? files
            .map((file) => ({ file, shared: shared(file) }))
            .sort((a, b) => b.shared - a.shared)
            .map(({ file }) => file)
        : files;
    for (const file of nearest.slice(0, MAX_CALLER_FILES))
      leads.push({ priority: priority / files.length ** 0.25, follow: () => linkFrom(open(file)) });
  };

  const explore = async () => {
    while (expanded.callees.size + expanded.callers.size < MAX_EXPANSIONS) {
      const best = leads.reduce((top, lead, at) => (lead.priority > (leads[top]?.priority ?? 0) ? at : top), 0);
      const [lead] = leads.splice(best, 1);
      if (!lead || lead.priority < LEAST_PRIORITY) break;
      lead.follow();
      await codebase.breathe(() => `Followed ${hops.size} definitions`);
    }
    // Two definitions that were reached from different sides may still call one another.
    const byName = Map.groupBy([...hops.values()], ({ definition }) => calledAs(definition));
    for (const from of [...expanded.callees, ...expanded.callers]) {
      for (const [name, references] of referencesOf(from)) {
        for (const to of byName.get(name) ?? []) {
          if (!from.callees.has(to) && isSameLanguage(from.document.path, to.document.path)) link(from, references, to);
        }
      }
    }
    return [...hops.values()];
  };

  return { hopOf, expand, explore };
};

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

  const hopBytes = waypoints.length > 0 ? HOP_BYTES_BY_TERMS : HOP_BYTES;
  const most = Math.min(MAX_HOPS, Math.max(MIN_HOPS, Math.floor(query.budget / hopBytes)));
  const chain = chooseChain({ ends, waypoints, matches: matches.map(({ hop }) => hop) }, most);
  const found = chainSelection(lexicon, chain, await parsedHops(codebase, chain), query.budget);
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
