// Chooses a chain from a graph of calls.
import { Number as Numbers } from "effect";
import type { Placed } from "./calls.ts";
import { bytesOf, unbroken } from "./quotes.ts";
import type { Kinship } from "./receivers.ts";

export interface Link {
  readonly likelihood: number;
  /** The caller's lines that have the name. */
  readonly lines: ReadonlyArray<number>;
  readonly kinship: Kinship;
}

/** From this likelihood on, a link is stated without a doubt. */
export const SURE = 0.6;

export interface Hop extends Placed {
  /** How well it matches the task: about 1 for the best. */
  worth: number;
  /** It does no work of its own, so it is quoted only if it is asked for or lies on the way. */
  readonly isFiller: boolean;
  /** The task's words that its name has. */
  readonly topics: ReadonlySet<string>;
  readonly callees: Map<Hop, Link>;
  readonly callers: Map<Hop, Link>;
  /** The names that it calls and that too many files define to choose among. */
  readonly unresolved: Set<string>;
}

export type Direction = "callees" | "callers";

interface Path {
  /** Without the hop that it starts from. */
  readonly hops: ReadonlyArray<Hop>;
  readonly origin: Hop;
  readonly likelihood: number;
}

/** Of two paths that are as likely, the shorter is taken. */
const PER_HOP = 0.85;
const MAX_PATH_HOPS = 12;

/** The likeliest path from any of some hops to each other that they reach. */
const pathsFrom = (origins: ReadonlyArray<Hop>, direction: Direction) => {
  const best = new Map<Hop, Path>(origins.map((origin) => [origin, { hops: [], origin, likelihood: 1 }]));
  for (let [round, fresh] = [0, new Set(origins)]; fresh.size > 0 && round < MAX_PATH_HOPS; round++) {
    const last = [...fresh];
    fresh = new Set();
    for (const hop of last) {
      const path = best.get(hop);
      for (const [next, link] of path ? hop[direction] : []) {
        const likelihood = (path?.likelihood ?? 0) * link.likelihood * PER_HOP;
        if (!path || likelihood <= (best.get(next)?.likelihood ?? 0)) continue;
        best.set(next, { origin: path.origin, hops: [...path.hops, next], likelihood });
        fresh.add(next);
      }
    }
  }
  return best;
};

export const bestBy = <A>(items: Iterable<A>, value: (item: A) => number) =>
  Array.from(items, (item) => ({ item, value: value(item) })).sort((a, b) => b.value - a.value)[0];

/** A caller tends to name the start of a flow before its end. */
const AGAINST_THE_ORDER = 0.1;

/** The hops that join one of `these` to one of `those`: by calls either way, or else through a caller of both. */
const bridge = (these: ReadonlyArray<Hop>, those: ReadonlyArray<Hop>) => {
  const [down, up] = [pathsFrom(these, "callees"), pathsFrom(these, "callers")];
  const against = (path: Path | undefined) =>
    path ? [{ ...path, likelihood: path.likelihood * AGAINST_THE_ORDER }] : [];
  const direct = those.flatMap((hop) => [down.get(hop) ?? [], against(up.get(hop))].flat());
  const shared = [...pathsFrom(those, "callers")].flatMap(([hop, path]) => {
    const other = up.get(hop);
    if (!other) return [];
    const hops = [...other.hops, ...path.hops, path.origin];
    return [{ origin: other.origin, hops, likelihood: other.likelihood * path.likelihood }];
  });
  const valueOf = ({ likelihood, hops }: Path) => likelihood * (1 + (hops.at(-1)?.worth ?? 0));
  const found = bestBy(direct.length > 0 ? direct : shared, valueOf)?.item;
  return found && [found.origin, ...found.hops];
};

/** The hops that are chosen whatever their size. */
const [MIN_HOPS, MAX_HOPS] = [4, 30];
/** What any hop is worth for being called by the chain, or for calling it. */
const BASE_WORTH = { callees: 0.2, callers: 0.15 };
/** The least gain for which a chain grows: one that has only its start, and one whose ends the caller gave. */
const [LEAST_GAIN, LEAST_GAIN_BETWEEN_ENDS] = [0.17, 0.4];
/** Terms point to what the caller is after, so the calls that lead on from there count less. */
const PAST_WAYPOINTS = 0.6;
/** A match this good starts a chain of its own if no call leads to it. A weaker one does while the chain is very short. */
const APART_WORTH = 0.8;
/** A hop's second and third branch count less than its first, so that a chain goes deep before it goes wide. */
const PER_BRANCH = 0.1;
const ASIDE = 0.3;

/** What a chain is made from. Each group of `ends` and `waypoints` is the functions of which one is meant. */
export interface Anchors {
  /** For each name that the caller gave, in the order given. */
  readonly ends: ReadonlyArray<ReadonlyArray<Hop>>;
  /** For each of the caller's terms. */
  readonly waypoints: ReadonlyArray<ReadonlyArray<Hop>>;
  /** The best for the task. */
  readonly matches: ReadonlyArray<Hop>;
}

/** A longer way to a waypoint is another flow. */
const MAX_DETOUR_HOPS = 4;
const FEW_DEFINITIONS = 3;

/** So many definitions of a given name, such as the backends behind an interface, come before all else. */
const MAX_NAMESAKES = 4;

const hasEnoughLike = (chain: ReadonlySet<Hop>, { definition: { name } }: Hop) =>
  [...chain].filter(({ definition }) => definition.name === name).length >= MAX_NAMESAKES;

/** The hops that the caller pointed to, and those that join them. */
const anchored = ({ ends, waypoints, matches }: Anchors, most: number) => {
  const chain = new Set<Hop>();
  const bestOf = (hops: ReadonlyArray<Hop>) => bestBy(hops, ({ worth }) => worth)?.item ?? [];
  const working = matches.toSorted((a, b) => Number(a.isFiller) - Number(b.isFiller));
  const certain = waypoints.filter(({ length }) => length === 1);
  const [first = certain.length > 0 ? certain.flat() : working.slice(0, 1), ...others] = ends;
  for (const end of others) {
    const joined = bridge(chain.size > 0 ? [...chain] : first, end);
    for (const hop of joined ?? [chain.size > 0 ? [] : bestOf(first), bestOf(end)].flat()) chain.add(hop);
  }
  // Of a name's several definitions, those that lead into the chain or out of it are meant too.
  for (const hop of others.length > 0 ? ends.flat() : []) {
    const paths = (["callees", "callers"] as const).flatMap(
      (direction) => pathsFrom([...chain], direction).get(hop) ?? [],
    );
    const path = bestBy(paths, ({ likelihood }) => likelihood);
    if (path && !hasEnoughLike(chain, hop) && path.value >= LEAST_GAIN && chain.size + path.item.hops.length <= most)
      for (const each of path.item.hops) chain.add(each);
  }
  if (chain.size === 0) for (const hop of [bestOf(first)].flat()) chain.add(hop);
  // Which of a few definitions the caller means cannot be told, so none is left out.
  for (const hop of ends.filter(({ length }) => length <= FEW_DEFINITIONS).flat()) chain.add(hop);
  for (const group of new Set([...certain, ...waypoints])) {
    if (group.some((hop) => chain.has(hop))) continue;
    const joined = bridge([...chain], group) ?? [];
    const added = joined.length > 0 && joined.length <= MAX_DETOUR_HOPS ? joined : group.length === 1 ? group : [];
    if (chain.size + added.length <= most) for (const hop of added) chain.add(hop);
  }
  return chain;
};

const hasNewTopic = (chain: ReadonlySet<Hop>, { topics }: Hop) =>
  topics.values().some((topic) => !chain.values().some((hop) => hop.topics.has(topic)));

const worthOf = (hop: Hop, direction: Direction) => (hop.isFiller ? 0 : hop.worth + BASE_WORTH[direction]);

/** Adds the callers and callees that match the task. Returns the hops that are not there as callers only. */
const grow = (chain: Set<Hop>, { ends, waypoints, matches }: Anchors, most: number) => {
  const downstream = new Set(chain);
  const gainOf = (direction: Direction, { hops, origin, likelihood }: Path) => {
    const branches = [...origin[direction].keys()].filter((hop) => chain.has(hop)).length;
    const worth = Numbers.sumAll(hops.map((hop) => worthOf(hop, direction))) / Math.sqrt(hops.length);
    // Another caller of a helper, or another callee of a caller, belongs to a different flow, unless the task speaks of it.
    const isAside =
      (direction === "callers" ? branches > 0 : !downstream.has(origin)) &&
      !hops.some((hop) => hasNewTopic(chain, hop));
    const onward = direction === "callees" && waypoints.length > 0 ? PAST_WAYPOINTS : 1;
    return (worth * likelihood * onward * (isAside ? ASIDE : 1)) / (1 + PER_BRANCH * branches);
  };
  while (chain.size < most) {
    const options = (["callees", "callers"] as const).flatMap((direction) =>
      [...pathsFrom([...chain], direction).values()]
        .filter(({ hops }) => hops.at(-1)?.isFiller === false && chain.size + hops.length <= most)
        .map((path) => ({ hops: path.hops, gain: gainOf(direction, path), isDown: direction === "callees" })),
    );
    const apart =
      ends.length > 1
        ? []
        : matches.filter((hop) => !chain.has(hop) && (hop.worth >= APART_WORTH || chain.size < MIN_HOPS));
    const best = bestBy(
      [...options, ...apart.map((hop) => ({ hops: [hop], gain: hop.worth * ASIDE, isDown: true }))],
      ({ gain }) => gain,
    );
    if (!best || best.value < (ends.length > 1 ? LEAST_GAIN_BETWEEN_ENDS : LEAST_GAIN)) break;
    for (const hop of best.item.hops) chain.add(hop);
    if (best.item.isDown) for (const hop of best.item.hops) downstream.add(hop);
  }
  return downstream;
};

/** A hop's heading in the reply. */
export const HOP_FRAME_BYTES = 90;
/** A longer function is counted as this share of the reply, since it can be quoted in part. */
const COUNTED_SHARE = 0.18;

export const wholeBytes = ({ document, definition }: Placed) => bytesOf(document, unbroken(document, definition));

/** The share of a reply up to which a chain is filled. The rest is for the task's other matches. */
const FILLED_SHARE = 0.9;
const LEAST_FILLING_GAIN = 0.1;
/** What an implementation of a called interface is worth besides, since the call alone does not say what happens. */
const IMPLEMENTS = 0.4;
/** A caller whose name has a word of the task that the chain lacks is often where the flow begins. */
const NAMED_CALLER = 3;

/** Namesakes that a call may mean, with no type to tell them apart, share one worth. */
const calleeWorth = (caller: Hop, hop: Hop) => {
  const kinship = caller.callees.get(hop)?.kinship;
  if (kinship === "implements") return worthOf(hop, "callees") + IMPLEMENTS;
  const namesakes = [...caller.callees.keys()].filter(({ definition }) => definition.name === hop.definition.name);
  return worthOf(hop, "callees") / (kinship === "same" ? 1 : Math.max(1, namesakes.length));
};

/**
 * Spends the room that is left on the callees that do the work, and on the callers that the task speaks of. What lies
 * below the `tips`, where the way between the anchors ends, counts up to twice.
 */
const fill = (chain: Set<Hop>, downstream: ReadonlySet<Hop>, tips: ReadonlyArray<Hop>, budget: number) => {
  const bytesFor = (hops: Iterable<Hop>) =>
    Numbers.sumAll(Array.from(hops, (hop) => HOP_FRAME_BYTES + Math.min(budget * COUNTED_SHARE, wholeBytes(hop))));
  const onward = pathsFrom(tips, "callees");
  const below = Array.from(pathsFrom([...downstream], "callees"), ([hop, { hops, origin, likelihood }]) => ({
    hops,
    gain: (likelihood + (onward.get(hop)?.likelihood ?? 0)) * calleeWorth(hops.at(-2) ?? origin, hop),
  }));
  const above = Array.from(pathsFrom([...downstream], "callers"), ([hop, { hops, likelihood }]) => ({
    hops,
    gain: hops.length === 1 ? likelihood * hop.worth * NAMED_CALLER : 0,
    isCaller: true,
  }));
  let left = budget * FILLED_SHARE - bytesFor(chain);
  for (const option of [...below, ...above].sort((a, b) => b.gain - a.gain)) {
    if (option.gain < LEAST_FILLING_GAIN) break;
    const fresh = option.hops.filter((hop) => !chain.has(hop));
    if ("isCaller" in option && !fresh.some((hop) => hasNewTopic(chain, hop))) continue;
    const bytes = bytesFor(fresh);
    if (bytes > left) continue;
    left -= bytes;
    for (const hop of fresh) chain.add(hop);
  }
};

/** The room that a hop takes on average. */
const HOP_BYTES = 720;
/** Terms say what the caller is after, so there are fewer hops, and room is left for the lines that have them. */
const HOP_BYTES_BY_TERMS = 1200;

/** The hops that matter most come first. */
export const chooseChain = (anchors: Anchors, budget: number) => {
  const hopBytes = anchors.waypoints.length > 0 ? HOP_BYTES_BY_TERMS : HOP_BYTES;
  const most = Math.min(MAX_HOPS, Math.max(MIN_HOPS, Math.floor(budget / hopBytes)));
  const chain = anchored(anchors, most);
  const tips = [...chain].filter(
    ({ callees }) => !callees.entries().some(([hop, link]) => chain.has(hop) && link.likelihood >= SURE),
  );
  fill(chain, grow(chain, anchors, most), tips, (budget * HOP_BYTES) / hopBytes);
  return [...chain];
};
