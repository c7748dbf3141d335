// Made-up incidents in a service's logs: a change, then trouble that shares no word with it, among routine lines.
export const FORMATS = ["plain", "json", "logfmt", "syslog", "access"] as const;
type Format = (typeof FORMATS)[number];

const USERS = "ada bob cyd dee eli fay gus hal ivy jon kim lou mia ned ola pam quin rex sue tom".split(" ");
const PATHS = ["/cart", "/orders", "/search", "/account", "/checkout"];
const CAUSES = [
  "rolled out release 4.12.0 to the fleet",
  "feature toggle lazy_tax switched on by pam",
  "settings reloaded from the store, revision 88",
  "certificate bundle replaced on disk",
  "schema step add_coupon_index applied",
  "replica promoted to primary",
];
const TROUBLES = [
  (n: number, user: string) => `could not charge ${user}: gateway gave up after ${3000 + n} ms`,
  (n: number) => `no free connection in the pool, ${n} waiting`,
  (n: number, _: string, path: string) => `handler for ${path} threw TypeError at offset ${n}`,
  (n: number) => `lock wait exceeded on row ${n}, transaction undone`,
];
const ODDITIES = ["log file rotated", "nightly export queued", "admin console opened", "leader lease renewed late"];

const lineIn = (format: Format, at: number, level: string, message: string, id: string) => {
  const time = new Date(at).toISOString();
  if (format === "json") return JSON.stringify({ time, level, msg: message, request: id });
  if (format === "logfmt") return `ts=${time} level=${level} msg="${message}" request=${id}`;
  if (format === "syslog") return `Mar  1 ${time.slice(11, 19)} web shop[71]: ${level.toUpperCase()} ${message}`;
  return `${time.replace("T", " ").slice(0, -1)} ${level.toUpperCase()} [${id}] ${message}`;
};

/** Two logs of about `lines` lines in all, and what a reply must hold. The same seed gives the same incident. */
export function incident(seed: number, lines: number) {
  let state = Math.imul(seed + 1, 2_654_435_761);
  const random = () => ((state = (Math.imul(state, 1_664_525) + 1_013_904_223) | 0) >>> 8) / 2 ** 24;
  const below = (n: number) => Math.floor(random() * n);
  const pick = <A>(items: ReadonlyArray<A>) => items[below(items.length)]!;
  const [format, start, length] = [FORMATS[seed % FORMATS.length]!, Date.UTC(2027, 2, 1, 8), (2 + below(10)) * 3.6e6];
  const logs = { "app.log": [] as Array<[number, string]>, "ops.log": [] as Array<[number, string]> };
  const add = (file: keyof typeof logs, at: number, level: string, message: string) =>
    logs[file].push([
      at,
      lineIn(
        format,
        at,
        level,
        message,
        below(2 ** 24)
          .toString(16)
          .padStart(8, "0"),
      ),
    ]);
  const request = (at: number, status: number, path = pick(PATHS)) => {
    const time = `01/Mar/2027:${new Date(at).toISOString().slice(11, 19)} +0000`;
    const line = `10.0.${below(9)}.${below(250)} - - [${time}] "GET ${path}?id=${below(1e5)} HTTP/1.1" ${status} ${below(9000)}`;
    logs["app.log"].push([at, line]);
  };

  for (let n = 0; n < lines; n++) {
    const [at, dice] = [start + random() * length, random()];
    if (dice < 0.3) add("ops.log", start + (n / lines) * length, "info", `heartbeat ${n} ok, load ${below(90)}`);
    else if (format === "access") request(at, dice < 0.33 ? 404 : 200);
    else if (dice < 0.31) add("app.log", at, "error", `webhook ${below(900)} was refused, will retry`);
    else if (dice < 0.34) add("app.log", at, "warn", `slow query took ${below(900)} ms`);
    else if (dice < 0.5) add("app.log", at, "info", `user ${pick(USERS)} signed in from 10.0.0.${below(250)}`);
    else add("app.log", at, "info", `served ${pick(PATHS)} in ${below(90)} ms`);
  }
  for (const oddity of ODDITIES) add("ops.log", start + random() * length, "info", oddity);

  const [from, lasts] = [start + (0.2 + 0.6 * random()) * length, (3 + below(15)) * 60_000];
  const [cause, trouble, count] = [pick(CAUSES), pick(TROUBLES), 20 + below(600)];
  add(format === "access" || random() < 0.5 ? "ops.log" : "app.log", from - 2000 - random() * 240_000, "info", cause);
  const times = Array.from({ length: count }, () => from + random() * lasts).sort((a, b) => a - b);
  for (const at of times) {
    if (format === "access") request(at, 502);
    else add("app.log", at, "error", trouble(below(900), pick(USERS), pick(PATHS)));
  }

  const textOf = (own: Array<[number, string]>) =>
    `${own
      .sort(([a], [b]) => a - b)
      .map(([, line]) => line)
      .join("\n")}\n`;
  const clockOf = (at = 0) => new Date(at).toISOString().slice(11, 19);
  return {
    files: { "app.log": textOf(logs["app.log"]), "ops.log": textOf(logs["ops.log"]) },
    expected: [cause, `${clockOf(times[0])} to ${clockOf(times.at(-1))}`, `${count} times`],
  };
}
