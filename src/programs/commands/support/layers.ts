import { Layer } from "effect";
import { backendLayer } from "../../../layers/backend/backend.ts";
import { codeLayer } from "../../../layers/code/code-index.ts";
import { codeHistoryLayer } from "../../../layers/code/history.ts";
import { extractorLayer } from "../../../layers/documents/extractor.ts";
import { gitLayer } from "../../../layers/git.ts";
import { cacheFolderLayer } from "../../../layers/cache-folder.ts";
import { fsLayer } from "../../../layers/node/fs.ts";
import { leanHeapLayer } from "../../../layers/node/lean-heap.ts";
import { spoolLayer } from "../../../layers/run/spool.ts";
import { databaseLayer } from "../../../layers/sqlite/database.ts";
import { storeLayer } from "../../../layers/sqlite/store.ts";
import { tablesLayer } from "../../../layers/tables/tables.ts";
import { Background } from "../../../services/background.ts";

// Each needs `Settings`. None does any I/O until it is used.

/** `Store`, and the `Database` under it. */
export const stateLayer = Layer.provideMerge(storeLayer, databaseLayer);

/** What routing and its reports need. */
export const routingLayer = Layer.merge(stateLayer, backendLayer);

export const readingLayer = Layer.mergeAll(
  codeHistoryLayer,
  gitLayer,
  extractorLayer,
  tablesLayer,
  spoolLayer,
  leanHeapLayer,
).pipe(Layer.provideMerge(codeLayer), Layer.provideMerge(Layer.merge(fsLayer, cacheFolderLayer)));

/** What the tools need, but for the backend. Background work is built last, so that it stops while its end can still be recorded. */
export const toolsLayerOver = <A, E, R>(backend: Layer.Layer<A, E, R>) =>
  Layer.provideMerge(Background.layer, Layer.mergeAll(stateLayer, backend, readingLayer));

export const toolsLayer = toolsLayerOver(backendLayer);
