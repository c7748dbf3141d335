import { useEffect, useState } from "preact/hooks";
import type { Update } from "../../domain/dashboard/live.ts";
import { follow, Unauthorized } from "../api.ts";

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
