// All that is known of one Codex thread. Merging is a union, so input may come twice and in any order.
/** One report of one response. A tuple, because millions are stored. A counter that was not reported is null. */
export type Sighting = readonly [
  id: string,
  at: number,
  model: string | null,
  input: number | null,
  cachedInput: number | null,
  output: number | null,
  reasoningOutput: number | null,
];

export interface Ledger {
  /** The thread that this one was forked or spawned from. */
  parent: string | null;
  /** Whether the thread's own rollout has been seen. */
  opened: boolean;
  /** `token_usage_record` lines, by response id. */
  readonly records: Array<Sighting>;
  /** `token_count` lines that no record accounts for, by running total. They may be copies of an ancestor's. */
  readonly counts: Array<Sighting>;
  /** The running totals of the other `token_count` lines. */
  readonly totals: Array<string>;
  /** OTLP events, by time and counters. */
  readonly events: Array<Sighting>;
}

/** By thread id. */
export type Ledgers = Map<string, Ledger>;

export const emptyLedger = (): Ledger => ({
  parent: null,
  opened: false,
  records: [],
  counts: [],
  totals: [],
  events: [],
});

export function ledgerOf(ledgers: Ledgers, thread: string) {
  let ledger = ledgers.get(thread);
  if (!ledger) ledgers.set(thread, (ledger = emptyLedger()));
  return ledger;
}

/** A copy carries the time at which it was copied, so the earliest sighting is the original. */
function originals(sightings: ReadonlyArray<Sighting>) {
  const byId = new Map<string, Sighting>();
  for (const sighting of sightings) {
    const known = byId.get(sighting[0]);
    if (!known || sighting[1] < known[1]) byId.set(sighting[0], sighting);
  }
  return [...byId.values()];
}

export const mergeLedgers = (known: Ledger, found: Ledger): Ledger => ({
  parent: known.parent ?? found.parent,
  opened: known.opened || found.opened,
  records: originals(known.records.concat(found.records)),
  counts: originals(known.counts.concat(found.counts)),
  totals: known.totals.length === 0 ? found.totals : [...new Set(known.totals.concat(found.totals))],
  events: originals(known.events.concat(found.events)),
});

/**
 * The ledgers whose history a thread may have copied: its ancestors. Where an ancestor's rollout is gone, that
 * ancestor's earlier children stand in for it, so that history which survives only in copies still counts once.
 */
function sourcesOf(thread: string, ledgers: Ledgers) {
  const sources: Array<Ledger> = [];
  const visited = new Set([thread]);
  let child = thread;
  for (let id = ledgers.get(child)?.parent; id && !visited.has(id); id = ledgers.get(child)?.parent) {
    const ancestor = ledgers.get(id);
    if (ancestor) sources.push(ancestor);
    if (!ancestor?.opened)
      for (const [sibling, ledger] of ledgers) if (ledger.parent === id && sibling < child) sources.push(ledger);
    visited.add((child = id));
  }
  return sources;
}

/** The set is of a thread's own ids, since a sub-agent has few and may be one of a thousand under a parent with many. */
function without(sightings: ReadonlyArray<Sighting>, copied: ReadonlyArray<ReadonlyArray<Sighting | string>>) {
  if (sightings.length === 0) return sightings;
  const left = new Set(sightings.map(([id]) => id));
  for (const list of copied) for (const each of list) left.delete(typeof each === "string" ? each : each[0]);
  return sightings.filter(([id]) => left.has(id));
}

const countersOf = ([, , , input, cachedInput, output, reasoningOutput]: Sighting) =>
  `${input ?? 0} ${cachedInput ?? 0} ${output ?? 0} ${reasoningOutput ?? 0}`;

/** An event names no response, so each cancels against one response with the same counters. Equal counters recur. */
function unmatched(events: ReadonlyArray<Sighting>, responses: ReadonlyArray<Sighting>) {
  if (events.length === 0) return events;
  const open = Map.groupBy(responses, countersOf);
  return events.toSorted((a, b) => a[1] - b[1]).filter((event) => open.get(countersOf(event))?.pop() === undefined);
}

/** Codex warms up a WebSocket with a request that has no output, and leaves it out of its own totals. */
const isWarmUp = ([, , , , , output]: Sighting) => !output;

/** The responses of a thread, each once. `ledgers` holds the thread and its relatives. */
export function responsesOf(thread: string, ledgers: Ledgers): ReadonlyArray<Sighting> {
  const own = ledgers.get(thread);
  if (!own) return [];
  const sources = sourcesOf(thread, ledgers);
  const records = without(
    own.records,
    sources.map((source) => source.records),
  );
  const counts = without(own.counts, [own.totals, ...sources.flatMap((source) => [source.totals, source.counts])]);
  const logged = records.concat(counts);
  return logged.concat(unmatched(own.events, logged).filter((event) => !isWarmUp(event)));
}
