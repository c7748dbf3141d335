import { randomBytes } from "node:crypto";
import { Context, Effect, Layer, Schema } from "effect";
import { HttpServer } from "effect/http";
import { bears, type RequestHeaders } from "../../domain/dashboard/guards.ts";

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
