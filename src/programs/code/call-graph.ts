// Follows calls and references outwards from some functions, the likeliest first, until its allowance is spent.
import {
  calledAs,
  hopAround,
  IMPORTED,
  isFiller,
  isHop,
  isSameLanguage,
  linksIn,
  mayLeaveFile,
  nearness,
  type Placed,
  type Reference,
  receiversIn,
  sendsIn,
} from "../../domain/code/calls.ts";
import { bestBy, type Direction, type Hop, type Link } from "../../domain/code/chain.ts";
import type { Document } from "../../domain/code/document.ts";
import { isFavoured } from "../../domain/code/mentions.ts";
import { type Lexicon, matchName } from "../../domain/code/question.ts";
import { BY_BASE, typesOf, weigh } from "../../domain/code/receivers.ts";
import { alternativesIn, registrationOf } from "../../domain/code/registrations.ts";
import { filesDefining, filesNaming, lineAt, offsetsOf } from "../../domain/code/symbols.ts";
import { stem, words } from "../../domain/text/words.ts";
import { memoized } from "../../domain/work/memoized.ts";
import type { Codebase, CorpusFile } from "../../services/codebase.ts";

/** The allowance of one trace. */
const MAX_EXPANSIONS = 160;
const MAX_OPENED_BYTES = 1_500_000;
/** For one name: the files that are tried as its home, and as its callers. */
export const [MAX_HOMES, MAX_CALLER_FILES] = [4, 8];
/** The same for the files that define it and also name the type that it is called on. */
const MAX_IMPLEMENTATIONS = 8;
/** A name that more files define is not followed out of its own. */
const MAX_WEIGHED_HOMES = 100;
const [LEAST_LIKELIHOOD, BY_CHANNEL] = [0.25, 0.9];
const LEAST_PRIORITY = 0.02;

/** A word that weighs less in the task is no topic of it. */
const TOPIC_WEIGHT = 0.6;

/** Something to look at, if it becomes the most promising. */
interface Lead {
  readonly priority: number;
  follow(): void;
}

/** Where the receiver's type has the method that is called, the same name in an unrelated type is not meant. */
const dropNamesakes = (from: Hop) => {
  const typed = [...from.callees].filter(([, { kinship }]) => kinship === "same" || kinship === "implements");
  for (const [to, { kinship }] of from.callees) {
    if (kinship !== "other" || !typed.some(([{ definition }]) => definition.name === to.definition.name)) continue;
    from.callees.delete(to);
    to.callers.delete(from);
  }
};

/** The graph of calls, which grows as leads are followed. */
export const callGraph = (codebase: Codebase, lexicon: Lexicon) => {
  const hops = new Map<string, Hop>();
  const leads: Array<Lead> = [];
  const expanded = { callees: new Set<Hop>(), callers: new Set<Hop>() };
  const asked = new Set(
    lexicon.question.concepts.filter(({ weight }) => weight >= TOPIC_WEIGHT).map(({ word }) => stem(word)),
  );
  let room = MAX_OPENED_BYTES;

  const isSearched = ({ role }: CorpusFile) => role === "source" || isFavoured(lexicon.question.priors[role]);
  const homesOf = memoized((name: string) => filesDefining(codebase.corpus, name).filter(isSearched));
  const referencesOf = memoized((hop: Hop) => Map.groupBy(linksIn(hop), ({ name }) => name));
  const namersOf = memoized((name: string) => new Set(filesNaming(codebase.corpus, name).filter(isSearched)));
  const typesIn = memoized((document: Document) =>
    memoized((receiver: string | undefined) => typesOf(document, receiver)),
  );
  const open = memoized((file: CorpusFile) => ((room -= file.listed.size) >= 0 ? codebase.open(file) : undefined));

  const hopOf = ({ document, definition }: Placed) => {
    const key = `${document.path}:${definition.line}`;
    const hop = hops.get(key) ?? {
      document,
      definition,
      worth: 0,
      isFiller: isFiller({ document, definition }),
      topics: new Set(words(definition.symbol)).intersection(asked),
      callees: new Map(),
      callers: new Map(),
      unresolved: new Set(),
    };
    hops.set(key, hop);
    return hop;
  };

  const link = (from: Hop, references: ReadonlyArray<Reference>, to: Placed) => {
    const weighed = references.map((reference) =>
      weigh(from, reference, to, typesIn(from.document)(reference.receiver), homesOf(reference.name).length),
    );
    const best = bestBy(weighed, ({ likelihood }) => likelihood)?.item;
    return best && connect(from, to, { ...best, lines: references.map(({ line }) => line) });
  };

  const connect = (from: Hop, placed: Placed, found: Link) => {
    const to = found.likelihood >= LEAST_LIKELIHOOD ? hopOf(placed) : from;
    if (to === from) return undefined;
    from.callees.set(to, found);
    to.callers.set(from, found);
    return { to, likelihood: found.likelihood };
  };

  /** A name that has the task's words is followed sooner. */
  const appeal = (name: string) => 0.7 + 0.3 * Math.min(1, (3 * matchName(lexicon, name).worth) / lexicon.totalWorth);

  const expand = (hop: Hop, direction: Direction, priority: number) => {
    const follow = () => {
      if (expanded[direction].has(hop)) return;
      expanded[direction].add(hop);
      (direction === "callees" ? followCalls : followCallers)(hop, priority);
    };
    leads.push({ priority, follow });
  };

  const followSends = (from: Hop, priority: number) => {
    for (const [channel, line] of sendsIn(from)) {
      const files = [...namersOf(channel)].filter(
        (file) => nearness(from.document, { receiver: undefined }, file.path) > 0,
      );
      for (const document of files.slice(0, MAX_HOMES).flatMap((file) => open(file) ?? [])) {
        for (const definition of receiversIn(document, channel)) {
          const found = connect(
            from,
            { document, definition },
            { likelihood: BY_CHANNEL, lines: [line], kinship: "unknown" },
          );
          if (found) expand(found.to, "callees", priority * BY_CHANNEL);
        }
      }
    }
  };

  /** The other files in which a reference's definition is looked for, and the count of all that have one. */
  const homesFor = ({ document }: Hop, reference: Reference) => {
    const all = homesOf(reference.name);
    if (all.length > MAX_WEIGHED_HOMES) return { nearest: [], count: all.length };
    const types = typesIn(document)(reference.receiver);
    const homes = all
      .filter(({ path }) => path !== document.path && isSameLanguage(path, document.path))
      .map((file) => ({ file, near: nearness(document, reference, file.path) }))
      .sort((a, b) => b.near - a.near);
    const ofType = homes
      .filter(({ file }) => types.some((type) => namersOf(type).has(file)))
      .slice(0, MAX_IMPLEMENTATIONS)
      .map(({ file, near }) => ({ file, near: Math.max(near, BY_BASE) }));
    const byPath = homes
      .filter(({ near }) => near > 0 || homes.length <= MAX_HOMES)
      .filter(({ near }, at) => at < (near >= IMPORTED ? MAX_IMPLEMENTATIONS : MAX_HOMES));
    return { nearest: [...ofType, ...byPath], count: homes.length };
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
      const { nearest, count } = homesFor(from, outward);
      if (count > MAX_HOMES && nearest.length === 0 && outward.isCall && outward.receiver) from.unresolved.add(name);
      for (const { file, near } of nearest) {
        leads.push({
          priority: priority * appeal(name) * Math.max(near, 1 / count, 0.3),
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
    const files = [...namersOf(name)].filter(
      (file) => file.path !== to.document.path && isSameLanguage(file.path, to.document.path),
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
    for (const hop of hops.values()) dropNamesakes(hop);
    return [...hops.values()];
  };

  /** Implementations are listed in their caller's file, or in one of the few that name two of them. */
  const registrationsIn = (chain: ReadonlyArray<Hop>) =>
    alternativesIn(chain).flatMap(({ caller, byType }) => {
      const namers = Map.groupBy(
        byType.keys().flatMap((type) => namersOf(type)),
        (file) => file,
      );
      const files = [...namers].filter(([, { length }]) => length > 1).sort(([, a], [, b]) => b.length - a.length);
      const documents = files.slice(0, MAX_HOMES).flatMap(([file]) => open(file) ?? []);
      return registrationOf([caller.document, ...documents], byType) ?? [];
    });

  return { hopOf, expand, explore, registrationsIn };
};
