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
