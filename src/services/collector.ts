import { Context, type Effect, Schema, type Scope } from "effect";
import type { Ledgers } from "../domain/usage/ledger.ts";
import type { StoreError } from "./store.ts";

export class CollectorBusy extends Schema.TaggedError<CollectorBusy>()("CollectorBusy", {
  dataDir: Schema.String,
  pid: Schema.UndefinedOr(Schema.Int),
}) {
  override get message() {
    const holder = this.pid === undefined ? "another process" : `process ${this.pid}`;
    return `A collector is already running on ${this.dataDir}: ${holder}, a \`collector\` or a \`dashboard\`. Stop it first, or run \`localagentbridge stats\`, which reads rollouts beside it and takes --backfill.`;
  }
}

/** One collector for each data directory. */
export class CollectorLock extends Context.Service<
  CollectorLock,
  { readonly hold: Effect.Effect<void, CollectorBusy | StoreError, Scope.Scope> }
>()("lab/CollectorLock") {}

export class PortError extends Schema.TaggedError<PortError>()("PortError", { message: Schema.String }) {}

/** Codex's OTLP/HTTP log exports. */
export class OtlpReceiver extends Context.Service<
  OtlpReceiver,
  {
    /** Listens on loopback until the scope closes. An export is acknowledged once `save` has succeeded. */
    listen(
      port: number,
      save: (found: Ledgers) => Effect.Effect<void, StoreError>,
    ): Effect.Effect<void, PortError, Scope.Scope>;
  }
>()("lab/OtlpReceiver") {}
