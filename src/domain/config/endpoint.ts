import type { ConfigFile } from "./config.ts";

export const DEFAULT_ENDPOINT = "http://127.0.0.1:11434";

/** An address to listen on is not one to connect to. */
const connectable = (url: URL) => {
  if (url.hostname === "0.0.0.0") url.hostname = "127.0.0.1";
  if (url.hostname === "[::]") url.hostname = "[::1]";
  return url;
};

/** Reads a URL, or an address as `OLLAMA_HOST` spells it: `host`, `host:port`, `:port` or `[::1]`, perhaps quoted. */
export const parseEndpoint = (address: string) => {
  const plain = address.trim().replace(/^["']|["']$/g, "");
  const hasScheme = /^[a-z]+:\/\//i.test(plain);
  const bracketed = /^[\da-f]*:[\da-f:]*:[\da-f]*$/i.test(plain) || plain === "::" ? `[${plain}]` : plain;
  const url = URL.parse((hasScheme ? plain : `http://${bracketed}`).replace(/:\/\/(?=:|$)/, "://127.0.0.1"));
  if (!url || !/^https?:$/.test(url.protocol)) return undefined;
  if (!hasScheme && !/:\d+(?:\/|$)/.test(bracketed)) url.port = "11434";
  return connectable(url);
};

export const isLoopback = (endpoint: string) =>
  /^(?:localhost|127\.\d+\.\d+\.\d+|\[::1\])$/.test(parseEndpoint(endpoint)?.hostname ?? "");

/** Without a final slash; with `/v1` for an OpenAI-compatible server and without it for Ollama. */
export const baseUrl = (url: URL, provider: ConfigFile["provider"]) =>
  `${url.origin}${url.pathname.replace(/\/?(?:v1\/?)?$/, "")}${provider === "ollama" ? "" : "/v1"}`;
