// The page's reading and writing of the dashboard's state.
import { useEffect, useRef, useState } from "preact/hooks";
import type { Live, Update } from "../domain/dashboard/live.ts";
import type { ModelsReport } from "../domain/routing/models-report.ts";
import type { StatsReport } from "../domain/usage/stats.ts";
import { follow, messageOf, read, Unauthorized } from "./api.ts";

export type Connection = "connecting" | "live" | "lost" | "refused";

const RETRY_MS = 2000;

function useVisible() {
  const [visible, setVisible] = useState(!document.hidden);
  useEffect(() => {
    const update = () => setVisible(!document.hidden);
    document.addEventListener("visibilitychange", update);
    return () => document.removeEventListener("visibilitychange", update);
  }, []);
  return visible;
}

const wantsPopups = ({ preferences }: Update) =>
  preferences.popupOnActivity || preferences.popupOnEscalation || preferences.popupOnFailure;

/** The latest state. A tab that no one watches lets its stream go: a browser allows a site only six at once. */
export function useLive(pinned: boolean) {
  const [live, setLive] = useState<Update>();
  const [connection, setConnection] = useState<Connection>("connecting");
  const watched = useVisible() || pinned;
  const needed = watched || live === undefined || wantsPopups(live);

  useEffect(() => {
    if (!needed) return undefined;
    const stop = new AbortController();
    const receive = (update: Update) => {
      setLive(update);
      setConnection("live");
    };
    const connect = async () => {
      const error: unknown = await follow(receive, stop.signal).catch((cause: unknown) => cause);
      if (stop.signal.aborted) return;
      setConnection(error instanceof Unauthorized ? "refused" : "lost");
      if (!(error instanceof Unauthorized)) setTimeout(() => void connect(), RETRY_MS);
    };
    void connect();
    return () => stop.abort();
  }, [needed]);

  return { live, connection, watched };
}

/** The time, with a new render every `everyMs`; null stops the renders. */
export function useNow(everyMs: number | null) {
  const [, setLastTick] = useState(0);
  useEffect(() => {
    if (everyMs === null) return undefined;
    const timer = setInterval(() => setLastTick(Date.now()), everyMs);
    return () => clearInterval(timer);
  }, [everyMs]);
  return Date.now();
}

/** A number that changes every `everyMs` while `active`, and when that is switched. */
export function useTick(active: boolean, everyMs: number) {
  const now = useNow(active ? everyMs : null);
  return active ? Math.floor(now / everyMs) : 0;
}

export interface Report<Value> {
  /** What the value or the error answers. */
  readonly path?: string;
  readonly value?: Value | undefined;
  readonly error?: string;
}

/** A running call changes the database twice a second, which is more often than a report is worth computing. */
const LEAST_GAP_MS = 1500;
/** Lets a word be typed before it is searched for. */
const NEW_PATH_GAP_MS = 200;

/**
 * Reads `/api/PATH`, and again when `version` changes. A path of null reads nothing. The last value stays until the
 * next answer has come, and `isBehind` while it is another path's.
 */
export function useReport<Value>(
  path: string | null,
  version: unknown,
): Report<Value> & { readonly isBehind: boolean } {
  const [report, setReport] = useState<Report<Value>>({});
  const last = useRef({ path: "", at: 0, asked: 0, answered: 0 });

  useEffect(() => {
    if (path === null) return undefined;
    const ask = async () => {
      const ticket = last.current.asked + 1;
      last.current = { ...last.current, path, at: Date.now(), asked: ticket };
      const outcome = await read<Value>(path).then(
        (value) => ({ value }),
        (error: unknown) => ({ error: messageOf(error) }),
      );
      // Waiting for the very latest answer would show none of a report that takes longer than the gap.
      if (path !== last.current.path || ticket < last.current.answered) return;
      last.current.answered = ticket;
      setReport((before) => ({ path, value: before.path === path ? before.value : undefined, ...outcome }));
    };
    const gap = last.current.path === path ? LEAST_GAP_MS : NEW_PATH_GAP_MS;
    const timer = setTimeout(() => void ask(), Math.max(0, last.current.at + gap - Date.now()));
    return () => clearTimeout(timer);
  }, [path, version]);

  return path === null ? { isBehind: false } : { ...report, isBehind: report.path !== path };
}

/** A model can be pulled, or the backend stopped, without a word to the database. */
const RECHECK_MS = 10_000;

/** Asked for again after whatever can move a gate: the configuration, the cap, a finished call or a review. */
export function useModels({ config, cap, capIsChosen, calls }: Live, watched: boolean) {
  const outcomes = calls.map(({ id, state, review }) => [id, state, review]);
  const version = [useTick(watched, RECHECK_MS), config.version, cap, capIsChosen, outcomes];
  return useReport<ModelsReport>("models", JSON.stringify(version));
}

/** Long enough for the server's own word on a saved value to arrive. */
const SETTLE_MS = 4000;

/**
 * A value that the server holds. A choice shows at once and is taken back if it cannot be saved.
 * Choices are sent in turn, so that the last one made is the one that stays.
 */
export function useSaved<Value>(saved: Value, save: (value: Value) => Promise<unknown>) {
  const [choice, setChoice] = useState<{ readonly value: Value; readonly sent: boolean }>();
  const [error, setError] = useState<string>();
  const queue = useRef(Promise.resolve());

  useEffect(() => {
    if (!choice?.sent) return undefined;
    const timer = setTimeout(() => setChoice(undefined), choice.value === saved ? 0 : SETTLE_MS);
    return () => clearTimeout(timer);
  }, [choice, saved]);

  function choose(value: Value) {
    const made = { value, sent: false };
    const settle = (next: typeof choice) => setChoice((current) => (current === made ? next : current));
    setChoice(made);
    setError(undefined);
    queue.current = queue.current
      .then(() => save(value))
      .then(
        () => settle({ value, sent: true }),
        (cause: unknown) => {
          settle(undefined);
          setError(messageOf(cause));
        },
      );
  }

  return { value: choice ? choice.value : saved, saving: choice?.sent === false, error, choose };
}

/** The report since a `--since`. The collector keeps Codex's figures fresh, so it asks for no scan. */
export const useStats = (since: string, version: unknown) =>
  useReport<StatsReport>(`stats?scan=false&since=${since}`, version);
