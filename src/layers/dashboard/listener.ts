import { createServer } from "node:http";
import * as NodeHttpServer from "@effect/platform-node/NodeHttpServer";
import { Effect, Layer } from "effect";
import { HttpServer } from "effect/http";
import { DesktopError } from "../../services/dashboard.ts";

/** A browser keeps its permission to notify by port, so the port is the same each time where it can be. */
export const USUAL_PORT = 4327;

const refused = (port: number, { code, message }: NodeJS.ErrnoException) =>
  new DesktopError({
    message: `Cannot listen on port ${port}: ${code === "EADDRINUSE" ? "it is in use" : message}. Use another --port, or 0 for any.`,
  });

// An event stream never ends, so the server does not wait for its requests before it stops them.
const listenOn = (port: number) =>
  NodeHttpServer.make(createServer, { host: "127.0.0.1", port, gracefulShutdownTimeout: "100 millis" }).pipe(
    Effect.mapError(({ cause }) => refused(port, cause as Error)),
  );

/** A server on loopback. Only a port that the user named is insisted on. */
export const listenerLayer = (port: number | undefined) =>
  Layer.effect(
    HttpServer.HttpServer,
    port === undefined ? Effect.catch(listenOn(USUAL_PORT), () => listenOn(0)) : listenOn(port),
  ).pipe(Layer.merge(NodeHttpServer.layerHttpServices));
