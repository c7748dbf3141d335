// Chooses a chain from a graph of calls, and quotes it in the order in which it runs.
import { Number as Numbers } from "effect";
import type { Passage } from "../reply/passage.ts";
import type { Selection } from "../reply/selection.ts";
import { plural } from "../text/plural.ts";
import type { Placed } from "./calls.ts";
import { holds } from "./outline.ts";
import type { Lexicon } from "./question.ts";
import { bytesOf, condense, quoteOf, unbroken, wholeDefinition, worthFor } from "./quotes.ts";

export interface Link {
  readonly likelihood: number;
  /** The caller's lines that have the name. */
  readonly lines: ReadonlyArray<number>;
}

export interface Hop extends Placed {
  /** How well it matches the task: about 1 for the best. */
  worth: number;
  /** The task's words that its name has. */
  readonly topics: ReadonlySet<string>;
  readonly callees: Map<Hop, Link>;
  readonly callers: Map<Hop, Link>;
  /** The names that it calls and that too many files define to choose among. */
  readonly unresolved: Set<string>;
}

type Direction = "callees" | "callers";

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

const bestBy = <A>(items: Iterable<A>, value: (item: A) => number) =>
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

/** What any hop is worth for being called by the chain, or for calling it. */
const BASE_WORTH = { callees: 0.2, callers: 0.15 };
/** The least gain for which a chain grows: one that has only its start, and one whose ends the caller gave. */
const [LEAST_GAIN, LEAST_GAIN_BETWEEN_ENDS] = [0.17, 0.4];
/** Terms point to what the caller is after, so the calls that lead on from there count less. */
const PAST_WAYPOINTS = 0.6;
/** A match this good starts a chain of its own if no call leads to it. */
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

export const chooseChain = ({ ends, waypoints, matches }: Anchors, most: number) => {
  const chain = new Set<Hop>();
  const bestOf = (hops: ReadonlyArray<Hop>) => bestBy(hops, ({ worth }) => worth)?.item ?? [];
  const certain = waypoints.filter(({ length }) => length === 1);
  const [first = certain.length > 0 ? certain.flat() : matches.slice(0, 1), ...others] = ends;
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
    if (path && path.value >= LEAST_GAIN && chain.size + path.item.hops.length <= most)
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

  const downstream = new Set(chain);
  const hasNewTopic = ({ topics }: Hop) =>
    topics.values().some((topic) => !chain.values().some((hop) => hop.topics.has(topic)));
  const gainOf = (direction: Direction, { hops, origin, likelihood }: Path) => {
    const branches = [...origin[direction].keys()].filter((hop) => chain.has(hop)).length;
    const worth = Numbers.sumAll(hops.map((hop) => hop.worth + BASE_WORTH[direction])) / Math.sqrt(hops.length);
    // Another caller of a helper, or another callee of a caller, belongs to a different flow, unless the task speaks of it.
    const isAside = (direction === "callers" ? branches > 0 : !downstream.has(origin)) && !hops.some(hasNewTopic);
    const onward = direction === "callees" && waypoints.length > 0 ? PAST_WAYPOINTS : 1;
    return (worth * likelihood * onward * (isAside ? ASIDE : 1)) / (1 + PER_BRANCH * branches);
  };
  while (chain.size < most) {
    const options = (["callees", "callers"] as const).flatMap((direction) =>
      [...pathsFrom([...chain], direction).values()]
        .filter(({ hops }) => hops.length > 0 && chain.size + hops.length <= most)
        .map((path) => ({ hops: path.hops, gain: gainOf(direction, path), isDown: direction === "callees" })),
    );
    const apart = ends.length > 1 ? [] : matches.filter((hop) => !chain.has(hop) && hop.worth >= APART_WORTH);
    const best = bestBy(
      [...options, ...apart.map((hop) => ({ hops: [hop], gain: hop.worth * ASIDE, isDown: true }))],
      ({ gain }) => gain,
    );
    if (!best || best.value < (others.length > 0 ? LEAST_GAIN_BETWEEN_ENDS : LEAST_GAIN)) break;
    for (const hop of best.item.hops) chain.add(hop);
    if (best.item.isDown) for (const hop of best.item.hops) downstream.add(hop);
  }
  return [...chain];
};

interface Step {
  readonly hop: Hop;
  /** The step that calls it. One without begins a chain. */
  readonly caller: Step | undefined;
}

/** From this likelihood on, a link is stated without a doubt. */
const SURE = 0.6;

/** Each hop after its likeliest caller, and the callees of one in the order of its lines. */
const inCallOrder = (chain: ReadonlyArray<Hop>) => {
  const steps: Array<Step> = [];
  const waiting = new Set(chain);
  const callerOf = (hop: Hop) =>
    bestBy(
      [...hop.callers].filter(([each]) => waiting.has(each)),
      ([, link]) => link.likelihood,
    );
  const visit = (hop: Hop, caller: Step | undefined) => {
    if (!waiting.delete(hop)) return;
    const step = { hop, caller };
    steps.push(step);
    const callees = [...hop.callees].sort(([, a], [, b]) => (a.lines[0] ?? 0) - (b.lines[0] ?? 0));
    for (const [next, { likelihood }] of callees)
      if (likelihood >= Math.min(SURE, callerOf(next)?.value ?? 0)) visit(next, step);
  };
  // The chain of the best match comes first, from its outermost caller.
  for (const hop of chain) {
    while (waiting.has(hop)) {
      const above = new Set([hop]);
      for (const each of above) {
        const caller = callerOf(each)?.item[0];
        if (caller) above.add(caller);
      }
      visit([...above].at(-1) ?? hop, undefined);
    }
  }
  return steps;
};

/** A hop's heading in the reply. */
const HOP_FRAME_BYTES = 90;
/** What is kept for each later hop while the earlier ones are made whole, and the most that one hop takes. */
const [LEAST_HOP_BYTES, MAX_HOP_SHARE] = [320, 0.3];
const HANDS_ON = 10;
/** How much less a hop matters than the one chosen before it. */
const PER_PLACE = 0.3;
const MAX_UNRESOLVED = 4;

const noteOf = (steps: ReadonlyArray<Step>, step: Step) => {
  const { hop, caller } = step;
  const link = caller?.hop.callees.get(hop);
  const from =
    caller &&
    link &&
    `, ${link.likelihood < SURE ? "perhaps " : ""}from ${steps.indexOf(caller) + 1} at line ${link.lines[0]}`;
  return `hop ${steps.indexOf(step) + 1}${from ?? ""}`;
};

const breaksOf = (steps: ReadonlyArray<Step>) => {
  const named = (step: Step) => `${step.hop.definition.name} (hop ${steps.indexOf(step) + 1})`;
  const isLinked = ({ hop }: Step, at: number) => steps.slice(0, at).some((above) => hop.callees.has(above.hop));
  const starts = steps.filter(
    (step, at) => at > 0 && !step.caller && !steps.slice(at).some((later) => isLinked(later, at)),
  );
  const lost = steps.filter((step) => step.hop.unresolved.size > 0 && !steps.some(({ caller }) => caller === step));
  return [
    ...(starts.length > 0
      ? [`The chain breaks before ${starts.map(named).join(", ")}: no call by name was found that leads there.`]
      : []),
    ...lost
      .slice(0, 2)
      .map(
        (step) =>
          `Not followed from ${named(step)}, since many files define them: ${[...step.hop.unresolved].slice(0, MAX_UNRESOLVED).join(", ")}.`,
      ),
  ];
};

/** `chain` has the hops that matter most first. `exact` gives a hop's definition as the parser sees it. */
export const chainSelection = (
  lexicon: Lexicon,
  chain: ReadonlyArray<Hop>,
  exact: (hop: Hop) => Placed,
  budget: number,
): Selection => {
  const steps = inCallOrder(chain);
  const linesFor = (hop: Hop, bytes: number) => {
    const { document, definition } = exact(hop);
    const whole = unbroken(document, definition);
    if (bytesOf(document, whole) <= bytes) return whole;
    const calls = [...hop.callees].flatMap(([next, { lines }]) => (chain.includes(next) ? lines : []));
    const matching = worthFor(lexicon, document);
    const lines = condense(document, wholeDefinition(definition), bytes, (statement) =>
      calls.some((line) => holds(statement, line)) ? HANDS_ON : matching(statement),
    );
    return lines.length > 0 ? lines : [definition.line];
  };
  const notes = breaksOf(steps);
  let left = budget - steps.length * HOP_FRAME_BYTES - notes.join().length;
  const quoted = new Map(
    chain.map((hop, at) => {
      const { document } = exact(hop);
      const free = left - (chain.length - at - 1) * LEAST_HOP_BYTES;
      const lines = linesFor(hop, Math.min(free, budget * Math.max(MAX_HOP_SHARE, 1 / chain.length)));
      left -= bytesOf(document, lines);
      return [hop, lines];
    }),
  );
  const passages = steps.map((step): Passage => {
    const { document, definition } = exact(step.hop);
    return {
      path: document.path,
      symbol: definition.symbol,
      note: noteOf(steps, step),
      ...quoteOf(document, quoted.get(step.hop) ?? []),
      brief: quoteOf(document, linesFor(step.hop, 0)),
      score: 1 / (1 + chain.indexOf(step.hop) * PER_PLACE),
      needed: true,
    };
  });
  const files = new Set(passages.map(({ path }) => path)).size;
  return {
    headline: `traced: ${plural(steps.length, "hop")} in ${plural(files, "file")}, in call order. Calls are matched by name`,
    passages,
    total: passages.length,
    inputBytes: Numbers.sumAll(Array.from(new Set(steps.map(({ hop }) => hop.document)), ({ text }) => text.length)),
    notes,
    layout: { quoted: 1, located: 1, inSequence: true },
  };
};
