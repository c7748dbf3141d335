import * as NodeHttpClient from "@effect/platform-node/NodeHttpClient";
import { Layer } from "effect";
import { HttpClient } from "effect/http";
import { OllamaService } from "../../services/ollama.ts";
import { Settings } from "../../services/settings.ts";
import { makeOllama } from "./ollama.ts";
import { makeOpenAiCompatible } from "./openai-compatible.ts";

/** The configured provider, over whichever `HttpClient` is given. */
export const providerLayer = Layer.effect(
  OllamaService,
  Settings.use(({ provider }) => (provider === "ollama" ? makeOllama : makeOpenAiCompatible)),
);

// node:http with an agent of its own: fetch gives up on a slow first token, and the global agent obeys HTTP_PROXY.
export const overHttp = providerLayer.pipe(
  Layer.provide(NodeHttpClient.layerNodeHttp),
  Layer.provide(Layer.succeed(HttpClient.TracerPropagationEnabled, false)),
);
