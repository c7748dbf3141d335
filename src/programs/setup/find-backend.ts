import { Console, Effect } from "effect";
import type { Config } from "../../domain/config/config.ts";
import { baseUrl, DEFAULT_ENDPOINT, parseEndpoint } from "../../domain/config/endpoint.ts";
import { Backends } from "../../services/backends.ts";
import { SetupError } from "../../services/host.ts";
import { printable } from "../reports/layout.ts";

/** The provider is a guess, which stands only if nothing answers there. */
export const addressOf = Effect.fnUntraced(function* (given: string) {
  const url = given.trim() === "" ? undefined : parseEndpoint(given);
  if (!url) return yield* new SetupError({ message: `--endpoint needs a URL such as ${DEFAULT_ENDPOINT}.` });
  const provider = /\/v1\/?$/.test(url.pathname) ? "openai_compatible" : "ollama";
  return { endpoint: baseUrl(url, provider), provider } as const;
});

/** An endpoint that the user chose is the only one tried, and the key goes to no other. */
export const findBackend = Effect.fnUntraced(function* (config: Config, isChosen: boolean) {
  const { usual, probe } = yield* Backends;
  const tried = (isChosen ? [config.endpoint] : usual).map((endpoint) =>
    endpoint === config.endpoint ? config : { ...config, endpoint, api_key: undefined },
  );
  const answers = yield* Effect.forEach(tried, probe, { concurrency: "unbounded" });
  const backend = answers.find((each) => each?.installed.length) ?? answers.find(Boolean);
  const report = backend
    ? `Backend: ${backend.title} at ${backend.endpoint}`
    : `Backend: nothing answers at ${tried.map(({ endpoint }) => endpoint).join(", ")}\n` +
      "Model:   none, so the tools give evidence alone. Start a backend and run setup again.";
  yield* Console.log(printable(report));
  return backend;
});
