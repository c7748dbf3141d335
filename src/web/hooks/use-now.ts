import { useEffect, useState } from "preact/hooks";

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
