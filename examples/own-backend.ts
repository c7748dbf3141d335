import { Effect, Layer } from "effect";
import { callTool, guarded, noCounters, OllamaService, settingsLayer, toolsLayerOver } from "localagentbridge";

// Put your own inference here. It must return JSON that fits `request.format`.
const answer = { ids: ["A"], answer: "The door is green.", confidence: "high", reading: "supported" };

const backend = Layer.succeed(OllamaService, {
  installed: Effect.succeed([{ name: "qwen3:4b-instruct", digest: "own-1", remote: false }]),
  chat: () => Effect.succeed({ content: JSON.stringify(answer), end: "stop", thought: false, counters: noCounters }),
  version: Effect.undefined,
  describe: () => Effect.succeed({ capabilities: [], contextLength: undefined }),
  allocation: () => Effect.undefined,
  setLoaded: () => Effect.void,
});

// `guarded` adds the queue, the deadline and the breaker.
const tools = Layer.provideMerge(toolsLayerOver(guarded(backend)), settingsLayer({}));

const call = callTool("summarize_context", { task: "What colour is the door?", text: "A green door." });
console.log(JSON.stringify(await Effect.runPromise(Effect.provide(call, tools))));
