// Is the bridge helping? No record shows what an agent would have spent without it, so nothing here is a saving.
import { CHARS_PER_TOKEN } from "../config/environment.ts";
import { POLICY } from "../setup/policy.ts";
import { DAY_MS } from "../time.ts";
import { localDay } from "./calendar.ts";
import { type Caller, CODEX, type Connection, isAgent, titleOf } from "./callers.ts";
import type { CallerUsage, Sufficiency } from "./stats.ts";
import type { CallTally, RereadTally } from "./tallies.ts";

export interface Presence {
  /** Those of all time. */
  readonly connections: ReadonlyArray<Connection>;
  readonly lastCalls: ReadonlyMap<Caller, number>;
  readonly rereads: ReadonlyArray<RereadTally>;
  /** The start of the period. */
  readonly since: number;
  readonly now: number;
}

const IDLE_AFTER_MS = 3 * DAY_MS;
/** An agent that has not connected for this long is no longer in use, and costs nothing. */
const GONE_AFTER_MS = 30 * DAY_MS;
/** Fewer tasks than this are too few to judge by. */
const FEWEST_JUDGED = 10;

const total = <Row>(rows: ReadonlyArray<Row>, pick: (row: Row) => number) =>
  rows.reduce((sum, row) => sum + pick(row), 0);

const sufficiency = (calls: ReadonlyArray<CallTally>, rereads: ReadonlyArray<RereadTally>): Sufficiency => ({
  calls: total(calls, (row) => row.calls),
  errors: total(calls, (row) => row.errors),
  tasks: total(calls, (row) => row.tasks),
  first_reply_was_last: total(calls, (row) => row.finishedTasks),
  replies_in_rollouts: rereads.length === 0 ? null : total(rereads, (row) => row.replies),
  read_again: rereads.length === 0 ? null : total(rereads, (row) => row.rereads),
});

function byTool(calls: ReadonlyArray<CallTally>, rereads: ReadonlyArray<RereadTally>) {
  const [callsOf, rereadsOf] = [Map.groupBy(calls, (row) => row.tool), Map.groupBy(rereads, (row) => row.tool)];
  return [...new Set([...callsOf.keys(), ...rereadsOf.keys()])]
    .map((tool) => ({ tool, ...sufficiency(callsOf.get(tool) ?? [], rereadsOf.get(tool) ?? []) }))
    .toSorted((a, b) => b.calls - a.calls);
}

const estimatedTokens = (bytes: number) => Math.round(bytes / CHARS_PER_TOKEN / 10) * 10;

function idleWarning({ caller, at }: Connection, { lastCalls, now }: Presence) {
  const last = lastCalls.get(caller);
  if (now - at > GONE_AFTER_MS || (last !== undefined && now - last < IDLE_AFTER_MS)) return undefined;
  const idle = last === undefined ? "no call from it is recorded" : `it has made no call since ${localDay(last)}`;
  return `${titleOf(caller)} has connected, but ${idle}. While it goes unused, the bridge is only a cost. To find out why, run: localagentbridge doctor`;
}

function shortfallWarning(caller: Caller, figures: Sufficiency) {
  const { tasks, first_reply_was_last: finished } = figures;
  const [replies, rereads] = [figures.replies_in_rollouts ?? 0, figures.read_again ?? 0];
  const cost = "Each further call repeats the whole conversation, so the bridge may cost more than it spares.";
  if (tasks >= FEWEST_JUDGED && finished * 2 < tasks)
    return `For ${titleOf(caller)}, ${tasks - finished} of ${tasks} tasks failed or needed another call. ${cost}`;
  if (replies >= FEWEST_JUDGED && rereads * 2 > replies)
    return `After ${rereads} of ${replies} replies, ${titleOf(caller)} read the same file through its shell. ${cost}`;
  return undefined;
}

const isoOf = (at: number | undefined) => (at === undefined ? null : new Date(at).toISOString());

function callerUsage(caller: Caller, calls: ReadonlyArray<CallTally>, presence: Presence): CallerUsage {
  const connection = presence.connections.find((each) => each.caller === caller);
  const rereads = caller === CODEX ? presence.rereads : [];
  const figures = sufficiency(calls, rereads);
  const bytes = connection && connection.listBytes + POLICY.length;
  const idle = connection && idleWarning(connection, presence);
  return {
    caller,
    title: titleOf(caller),
    is_agent: isAgent(caller),
    ...figures,
    last_connected: isoOf(connection?.at),
    last_call: isoOf(presence.lastCalls.get(caller)),
    bytes_per_request: bytes ?? null,
    tokens_per_request: bytes === undefined ? null : estimatedTokens(bytes),
    warning: idle ?? (isAgent(caller) ? shortfallWarning(caller, figures) : undefined) ?? null,
    by_tool: byTool(calls, rereads),
  };
}

/** Everyone who called in the period, and each agent that connected in it or lately. Agents first, then the busiest. */
export function usageByCaller(calls: ReadonlyArray<CallTally>, presence: Presence) {
  const { connections, rereads, since, now } = presence;
  const callsOf = Map.groupBy(calls, (row) => row.caller);
  const connected = connections.filter(({ at }) => at >= Math.min(since, now - GONE_AFTER_MS));
  const callers = new Set([...callsOf.keys(), ...connected.map(({ caller }) => caller)]);
  if (rereads.length > 0) callers.add(CODEX);
  return [...callers]
    .map((caller) => callerUsage(caller, callsOf.get(caller) ?? [], presence))
    .toSorted((a, b) => Number(b.is_agent) - Number(a.is_agent) || b.calls - a.calls);
}
