import { useEffect, useRef, useState } from "preact/hooks";
import { messageOf, read } from "../api.ts";

export interface Report<Value> {
  readonly value?: Value | undefined;
  readonly error?: string;
}

/** A running call changes the database twice a second, which is more often than a report is worth computing. */
const LEAST_GAP_MS = 1500;

/** Reads `/api/PATH`, and again when `version` changes. The last value stays until the next has come. */
export function useReport<Value>(path: string, version: unknown): Report<Value> {
  const [report, setReport] = useState<Report<Value>>({});
  const last = useRef({ path: "", at: 0, asked: 0, answered: 0 });

  useEffect(() => {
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
      setReport(({ value }) => ({ value, ...outcome }));
    };
    const wait = last.current.path === path ? last.current.at + LEAST_GAP_MS - Date.now() : 0;
    const timer = setTimeout(() => void ask(), wait);
    return () => clearTimeout(timer);
  }, [path, version]);

  return report;
}
