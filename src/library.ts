// What `import ... from "localagentbridge"` gives: the tools as Effect programs, their services, and the live layers.
export type { Config } from "./domain/config/config.ts";
export type { InstalledModel } from "./domain/model/installed.ts";
export type { Evidence } from "./domain/reply/passage.ts";
export type { Reply } from "./domain/reply/reply.ts";
export { type Counters, noCounters } from "./domain/routing/records.ts";
export { backendLayer, guarded } from "./layers/backend/backend.ts";
export { cacheFolderLayer } from "./layers/cache-folder.ts";
export { fsLayer } from "./layers/node/fs.ts";
export { settingsLayer } from "./layers/node/settings.ts";
export { recordedBackend, type Recording } from "./layers/test/recorded-backend.ts";
export { readingLayer, stateLayer, toolsLayer, toolsLayerOver } from "./programs/commands/support/layers.ts";
export { callTool } from "./programs/tools/bridge.ts";
export { CacheFolder } from "./services/cache-folder.ts";
export { ClientRoots, Progress } from "./services/caller.ts";
export { Fs, InputError, type Source } from "./services/fs.ts";
export {
  AttemptFailed,
  BackendUnavailable,
  type ChatReply,
  type ChatRequest,
  OllamaService,
} from "./services/ollama.ts";
export { Settings, SettingsError } from "./services/settings.ts";
export { Store, StoreError } from "./services/store.ts";
