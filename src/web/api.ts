import { createParser } from "eventsource-parser";
import type { Update } from "../domain/dashboard/live.ts";

/** It is in `localStorage`, so that a second tab has it too. It is worthless once this dashboard has stopped. */
const TOKEN_KEY = "token";

/** The link has no token, or that of a dashboard that has since stopped. */
export class Unauthorized extends Error {}

async function send(path: string, init: RequestInit = {}, secret = localStorage.getItem(TOKEN_KEY)) {
  const headers = { authorization: `Bearer ${secret}`, "content-type": "application/json" };
  const response = await fetch(`/api/${path}`, { ...init, headers });
  if (response.ok) return response;
  const { error }: { error: string } = await response.json();
  throw response.status === 401 ? new Unauthorized(error) : new Error(error);
}

export const read = async <Value>(path: string): Promise<Value> => (await send(path)).json();

export const write = (method: "PUT" | "POST", path: string, body: object = {}) =>
  send(path, { method, body: JSON.stringify(body) });

/** Trades the secret in the link for the token, and takes it out of the address bar. */
export async function signIn() {
  const secret = location.hash.slice(1);
  if (!secret) return;
  history.replaceState(null, "", location.pathname + location.search);
  try {
    const { token }: { token: string } = await (await send("session", { method: "POST" }, secret)).json();
    localStorage.setItem(TOKEN_KEY, token);
  } catch {
    // The event stream meets the same refusal, and the page explains it there.
  }
}

/** Reads the event stream to its end. `EventSource` cannot do it, since it cannot send the token. */
export async function follow(onUpdate: (update: Update) => void, signal: AbortSignal) {
  const { body } = await send("events", { signal });
  const parser = createParser({ onEvent: ({ data }) => onUpdate(JSON.parse(data)) });
  await body?.pipeThrough(new TextDecoderStream()).pipeTo(new WritableStream({ write: (text) => parser.feed(text) }));
}

export const messageOf = (error: unknown) =>
  error instanceof TypeError ? "The dashboard's process does not answer." : (error as Error).message;
