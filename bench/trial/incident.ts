// Seeded logs of a gateway, a service and its host over four hours, with one outage in them.
import { writeFiles } from "../../test/support/scratch.ts";
import { seeded } from "../../test/support/seeded.ts";
import type { Material } from "./task.ts";

const START = Date.UTC(2026, 4, 12, 8);
const SECONDS = 4 * 3600;
const ROUTES = ["/api/cart", "/api/checkout", "/api/search", "/api/profile", "/api/invoices"];

/** Troubles that go on all day and have nothing to do with the outage. */
const USUAL_ERRORS = [
  "failed to send analytics batch: 429 Too Many Requests",
  "token validation failed: jwt expired",
  "thumbnail fetch failed: socket hang up",
];
const USUAL_EVENTS = [
  "systemd[1]: Started Session of user deploy.",
  "CRON[2291]: (root) CMD (run-parts /etc/cron.minutely)",
  "postgres[811]: LOG:  checkpoint complete: wrote 412 buffers (2.5%)",
  'postgres[811]: ERROR:  duplicate key value violates unique constraint "visits_pkey"',
  "sshd[3107]: error: kex_exchange_identification: Connection closed by remote host",
  "node_exporter[640]: scrape finished",
];

interface Outage {
  readonly seed: number;
  readonly route: string;
  readonly status: number;
  /** Times of day, as `09:41:07`. */
  readonly from: string;
  readonly until: string;
  /** What the service logs for each failed request. */
  readonly symptom: string;
  /** The host's lines by their time of day: the cause, the repair, and changes that did no harm. */
  readonly events: Readonly<Record<string, string>>;
}

export const incident =
  ({ seed, route, status, from, until, symptom, events }: Outage): Material =>
  (folder) => {
    const { int, pick, chance } = seeded(seed);
    const logs = { "gateway.log": "", "shop.log": "", "host.log": "" };
    for (let second = 0; second < SECONDS; second++) {
      const time = new Date(START + second * 1000).toISOString();
      const clock = time.slice(11, 19);
      const service = (level: string, msg: string, more = {}) =>
        (logs["shop.log"] += `${JSON.stringify({ time, level, msg, ...more })}\n`);

      for (const path of [pick(ROUTES), pick(ROUTES), pick(ROUTES)]) {
        const request = int(2 ** 32).toString(16);
        const failed = path === route && clock >= from && clock < until;
        const code = failed ? status : chance(0.02) ? pick([401, 404, 404, 499]) : 200;
        const client = `198.51.100.${int(250)} - - [12/May/2026:${clock} +0000]`;
        logs["gateway.log"] += `${client} "POST ${path} HTTP/1.1" ${code} ${90 + int(4000)} rid=${request}\n`;
        service(failed ? "error" : "info", failed ? symptom : "request done", { path, request, ms: 8 + int(300) });
      }
      if (chance(0.08)) service(pick(["warn", "error"]), pick(USUAL_ERRORS));
      const event = events[clock] ?? (chance(0.3) ? pick(USUAL_EVENTS) : undefined);
      if (event) logs["host.log"] += `May 12 ${clock} shop-1 ${event}\n`;
    }
    writeFiles(folder, logs);
  };
