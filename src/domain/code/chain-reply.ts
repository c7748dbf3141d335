// Quotes a chain of calls in the order in which it runs.
import { Number as Numbers } from "effect";
import type { Passage } from "../reply/passage.ts";
import type { Selection } from "../reply/selection.ts";
import { plural } from "../text/plural.ts";
import type { Placed } from "./calls.ts";
import { bestBy, type Direction, type Hop, HOP_FRAME_BYTES, SURE, wholeBytes } from "./chain.ts";
import { highest } from "./chunk-ranks.ts";
import { holds } from "./outline.ts";
import type { Lexicon } from "./question.ts";
import { bytesOf, condense, quoteOf, unbroken, wholeDefinition, worthFor } from "./quotes.ts";
import type { Registration } from "./registrations.ts";

interface Step {
  readonly hop: Hop;
  /** The step that calls it. One without begins a chain. */
  readonly caller: Step | undefined;
}

/** A hop and those of `among` that sure calls lead to from it, or from which they lead to it. */
const reached = (hop: Hop, direction: Direction, among: ReadonlySet<Hop>) => {
  const found = new Set([hop]);
  for (const each of found) {
    const links = [...each[direction]].filter(([next]) => among.has(next));
    const isOnly = direction === "callers" && links.length === 1;
    for (const [next, { likelihood }] of links) if (likelihood >= SURE || isOnly) found.add(next);
  }
  return found;
};

/** The outermost caller that leads to most of the chain. One that only hands on to its namesake is a side entrance. */
const startOf = (hop: Hop, among: ReadonlySet<Hop>) => {
  const above = [...reached(hop, "callers", among)];
  const outermost = above.filter((each) => reached(each, "callers", among).size === 1);
  const valueOf = (each: Hop) => {
    const isNamesake = each.callees.keys().some(({ definition }) => definition.name === each.definition.name);
    return reached(each, "callees", among).size + each.worth - Number(isNamesake);
  };
  return bestBy(outermost, valueOf)?.item ?? hop;
};

/** Each hop after its likeliest caller, and the callees of one in the order of its lines, and then of `registered`. */
const inCallOrder = (chain: ReadonlyArray<Hop>, registered: ReadonlyArray<Hop>) => {
  const placeOf = (hop: Hop) => (registered.includes(hop) ? registered.indexOf(hop) : registered.length);
  const steps: Array<Step> = [];
  const waiting = new Set(chain);
  const surestLinkTo = (hop: Hop) => highest(chain.map((each) => hop.callers.get(each)?.likelihood ?? 0));
  const visit = (hop: Hop, caller: Step | undefined) => {
    if (!waiting.delete(hop)) return;
    const step = { hop, caller };
    steps.push(step);
    const callees = [...hop.callees].sort(
      ([one, a], [other, b]) => (a.lines[0] ?? 0) - (b.lines[0] ?? 0) || placeOf(one) - placeOf(other),
    );
    for (const [next, { likelihood }] of callees)
      if (likelihood >= Math.min(SURE, surestLinkTo(next))) visit(next, step);
  };
  // The chain of the best match comes first.
  for (const hop of chain) while (waiting.has(hop)) visit(startOf(hop, waiting), undefined);
  return steps;
};

/** What is kept for each later hop while the earlier ones are made whole: these bytes, or this part of an even share. */
const [KEPT_BYTES, KEPT_OF_EVEN_SHARE] = [320, 0.6];
/** The most of a reply that one hop takes. */
const MAX_HOP_SHARE = 0.3;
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
  const joined = steps.slice(0, steps.indexOf(step)).findIndex((above) => hop.callees.has(above.hop));
  return `hop ${steps.indexOf(step) + 1}${from ?? (joined < 0 ? "" : `, leads to ${joined + 1}`)}`;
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

const LIST_SCORE = 0.3;

/** One quote for each place that lists implementations. */
const listsOf = (steps: ReadonlyArray<Step>, registrations: ReadonlyArray<Registration>) =>
  Array.from(Map.groupBy(registrations, ({ document, owner }) => `${document.path}:${owner?.line}`).values()).flatMap(
    (own) => {
      const numbers = steps.flatMap(({ hop }, at) => (own.some(({ hops }) => hops.includes(hop)) ? at + 1 : []));
      const lines = [...new Set(own.flatMap((each) => each.lines))].sort((a, b) => a - b);
      return own.slice(0, 1).map(({ document, owner }): Passage => ({
        path: document.path,
        symbol: owner?.symbol,
        note: `lists the types of ${numbers.join(", ")}`,
        ...quoteOf(document, lines),
        score: LIST_SCORE,
      }));
    },
  );

/** `chain` has the hops that matter most first. `exact` gives a hop's definition as the parser sees it. */
export const chainSelection = (
  lexicon: Lexicon,
  chain: ReadonlyArray<Hop>,
  registrations: ReadonlyArray<Registration>,
  exact: (hop: Hop) => Placed,
  budget: number,
): Selection => {
  const steps = inCallOrder(
    chain,
    registrations.flatMap(({ hops }) => hops),
  );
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
  const lists = listsOf(steps, registrations);
  const listBytes = Numbers.sumAll(lists.map(({ text }) => text.length + HOP_FRAME_BYTES));
  let left = budget - steps.length * HOP_FRAME_BYTES - notes.join().length - listBytes;
  const mostKept = Math.max(KEPT_BYTES, (left / chain.length) * KEPT_OF_EVEN_SHARE);
  const kept = chain.map((hop) => Math.min(mostKept, wholeBytes(exact(hop))));
  const quoted = new Map(
    chain.map((hop, at) => {
      const { document } = exact(hop);
      const free = left - Numbers.sumAll(kept.slice(at + 1));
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
    passages: [...passages, ...lists],
    total: passages.length + lists.length,
    inputBytes: Numbers.sumAll(Array.from(new Set(steps.map(({ hop }) => hop.document)), ({ text }) => text.length)),
    notes,
    layout: { quoted: 1, located: 1, inSequence: true },
  };
};
