import { randomBytes } from "node:crypto";
import { ByteSize, Context, Effect, Layer, Schema } from "effect";
import { HttpIncomingMessage, HttpRouter, HttpServer, HttpServerRequest, HttpServerResponse } from "effect/http";
import { bears, foreignness, protectiveHeaders, type RequestHeaders } from "../../domain/dashboard/request-guards.ts";

export const View = Schema.Literals(["dashboard", "widget"]);
export type View = typeof View.Type;

const newSecret = () => randomBytes(24).toString("base64url");

/** Where this dashboard listens, and who may use it. */
export class Access extends Context.Service<
  Access,
  {
    readonly port: number;
    readonly token: string;
    link(view: View): string;
    /**
     * A link that works once. A browser is given its address on a command line, which the machine's other users can
     * read for as long as it runs.
     */
    oneTimeLink(view: View): string;
    /** Whether the request bears the secret of a one-time link, which is then spent. */
    redeem(headers: RequestHeaders): boolean;
  }
>()("lab/Access") {}

export const accessLayer = Layer.effect(
  Access,
  Effect.gen(function* () {
    const { address } = yield* HttpServer.HttpServer;
    const port = "port" in address ? address.port : 0;
    const token = newSecret();
    const tickets = new Set<string>();
    const linkWith = (view: View, secret: string) =>
      `http://127.0.0.1:${port}/${view === "widget" ? "?view=widget" : ""}#${secret}`;
    return Access.of({
      port,
      token,
      link: (view) => linkWith(view, token),
      oneTimeLink: (view) => {
        const ticket = newSecret();
        tickets.add(ticket);
        return linkWith(view, ticket);
      },
      redeem: (headers) => [...tickets].some((ticket) => bears(headers, ticket) && tickets.delete(ticket)),
    });
  }),
);

type Reply<E, R> = Effect.Effect<HttpServerResponse.HttpServerResponse, E, R>;

const MAX_BODY = ByteSize.kibibytes(16);

export const refusal = (status: number, error: string) => HttpServerResponse.jsonUnsafe({ error }, { status });

/** Wraps every response, the page's files included. */
export const requireOurOrigin = Effect.fnUntraced(function* <E, R>(reply: Reply<E, R>) {
  const { port } = yield* Access;
  const { headers } = yield* HttpServerRequest.HttpServerRequest;
  const foreign = foreignness(headers, port);
  return HttpServerResponse.setHeaders(foreign ? refusal(403, foreign) : yield* reply, protectiveHeaders);
});

export const requireToken = Effect.fnUntraced(function* <E, R>(reply: Reply<E, R>) {
  const { token } = yield* Access;
  const { headers } = yield* HttpServerRequest.HttpServerRequest;
  if (bears(headers, token)) return yield* reply;
  const unauthorized = refusal(401, "Send Authorization: Bearer TOKEN, with the token that `dashboard` printed.");
  return HttpServerResponse.setHeader(unauthorized, "www-authenticate", "Bearer");
});

class BadBody extends Schema.TaggedError<BadBody>()("BadBody", { message: Schema.String }) {}

export const body = <Value>(schema: Schema.Codec<Value>) =>
  HttpServerRequest.schemaBodyJson(schema, { onExcessProperty: "error" }).pipe(
    Effect.provideService(HttpIncomingMessage.MaxBodySize, MAX_BODY),
    Effect.catchTag("HttpServerError", () => new BadBody({ message: "The body must be JSON of at most 16 KiB." })),
  );

interface Explained {
  readonly _tag: string;
  readonly message: string;
}

/** Any other failure is the request's own. */
const OUR_FAILURES = ["StoreError", "DesktopError"];

/** A route that needs the token, and answers with its value or `{"error": why}`. */
export const jsonRoute = <E extends Explained, R>(
  method: "GET" | "PUT" | "POST",
  path: `/api/${string}`,
  value: Effect.Effect<object, E, R>,
) => {
  const reply = Effect.match(value, {
    onSuccess: (result) => HttpServerResponse.jsonUnsafe(result),
    onFailure: ({ _tag, message }) => refusal(OUR_FAILURES.includes(_tag) ? 503 : 400, message),
  });
  return HttpRouter.route(method, path, requireToken(reply));
};
