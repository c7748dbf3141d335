import { useEffect, useRef, useState } from "preact/hooks";
import { messageOf } from "../api.ts";

/** Long enough for the server's own word on a saved value to arrive. */
const SETTLE_MS = 2500;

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
