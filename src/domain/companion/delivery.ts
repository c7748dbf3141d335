import { Option, Schema } from "effect";
import { DAY_MS, HOUR_MS } from "../time.ts";

/** Codex's features that act or start programs. It refuses a name that it does not know, so only those it lists are passed. */
const ACTING_FEATURES = new Set(
  `shell_tool unified_exec shell_snapshot apps plugins hooks multi_agent browser_use computer_use image_generation
  view_image memories goals`.split(/\s+/),
);

/** From the output of `codex features list`. */
export const featureSwitches = (listing: string) =>
  listing
    .split("\n")
    .flatMap((line) => /^\w+/.exec(line) ?? [])
    .filter((name) => ACTING_FEATURES.has(name))
    .flatMap((name) => ["--disable", name]);

/** MCP servers run outside Codex's sandbox, so each is switched off. */
export const execArguments = (
  thread: string | null,
  switches: ReadonlyArray<string>,
  servers: ReadonlyArray<string>,
) => {
  const settings = [
    'approval_policy="never"',
    'web_search="disabled"',
    "notify=[]",
    `mcp_servers={${servers.map((name) => `${JSON.stringify(name)}={enabled=false}`).join(",")}}`,
  ];
  return [
    ..."exec --json --sandbox read-only --skip-git-repo-check".split(" "),
    ...switches,
    ...settings.flatMap((setting) => ["-c", setting]),
    ...(thread === null ? [] : ["resume", thread]),
    "-",
  ];
};

const Event = Schema.Union([
  Schema.Struct({ type: Schema.Literal("thread.started"), thread_id: Schema.String }),
  Schema.Struct({
    type: Schema.Literal("item.completed"),
    item: Schema.Struct({ type: Schema.String, text: Schema.optionalKey(Schema.String) }),
  }),
  Schema.Struct({ type: Schema.Literal("turn.completed") }),
  Schema.Struct({ type: Schema.Literal("turn.failed"), error: Schema.Struct({ message: Schema.String }) }),
]);
const decodeEvent = Schema.decodeOption(Schema.fromJsonString(Event));

/** What `codex exec --json` has printed so far. */
export interface Turn {
  readonly thread?: string;
  readonly answer?: string | undefined;
  readonly completed?: boolean;
  readonly failure?: string;
}

export const afterLine = (turn: Turn, line: string): Turn => {
  const event = Option.getOrUndefined(decodeEvent(line));
  switch (event?.type) {
    case "thread.started":
      return { ...turn, thread: event.thread_id };
    case "item.completed":
      return event.item.type === "agent_message" ? { ...turn, answer: event.item.text } : turn;
    case "turn.completed":
      return { ...turn, completed: true };
    case "turn.failed":
      return { ...turn, failure: event.error.message };
    case undefined:
      return turn;
  }
};

export interface Ending extends Turn {
  /** Null when a signal ended Codex. */
  readonly exitCode: number | null;
  readonly stderr: string;
}

/** `later` and `blocked` are known not to have been answered; the second needs the user. */
export type Delivery =
  | { readonly kind: "delivered"; readonly answer: string }
  | { readonly kind: "later"; readonly reason: string; readonly until: number }
  | { readonly kind: "blocked" | "uncertain"; readonly reason: string };

const MINUTE = 60_000;
const NETWORK_WAIT = MINUTE;
/** For a quota error that names no time. */
const QUOTA_WAIT = 15 * MINUTE;
const LONGEST_WAIT = 31 * DAY_MS;
const REASON_CHARS = 300;
const UNITS: Record<string, number> = { s: 1000, m: MINUTE, h: HOUR_MS, d: DAY_MS };

const QUOTA = /usage limit|quota exceeded|spend limit|rate limit|\b429\b|at capacity/i;
const SIGN_IN =
  /\b40[13]\b|unauthorized|not logged in|(?:sign|log) ?in again|refresh token|missing environment variable/i;
const NETWORK = /connection failed|error sending request/i;

/** Codex writes "try again at 3:45 PM" or "at Jan 5th, 2027 3:45 PM" in local time, or "in 2 hours 5 minutes". */
export const resetTime = (message: string, now: number) => {
  const [, day, time] = /try again at (\w{3} \d\d?\w\w, \d{4} )?(\d\d?:\d\d [AP]M)/i.exec(message) ?? [];
  const date = day?.replace(/(?<=\d)\w\w,/, ",") ?? new Date(now).toDateString();
  // The time is cut to the minute, so the limit may last for most of one more.
  const named = time === undefined ? Number.NaN : Date.parse(`${date} ${time}`) + MINUTE;
  if (named > now) return Math.min(named, now + LONGEST_WAIT);
  const spans = /try again in (.{1,80})/i.exec(message)?.[1]?.matchAll(/(\d+(?:\.\d+)?) ?(s|m(?!s)|h|d)/g) ?? [];
  const wait = [...spans].reduce((sum, [, count, unit = ""]) => sum + Number(count) * (UNITS[unit] ?? 0), 0);
  return now + Math.min(Math.ceil(wait || QUOTA_WAIT), LONGEST_WAIT);
};

const refusal = (stderr: string, now: number): Delivery => {
  const lines = stderr.trim().split("\n");
  const reason = (lines.findLast((line) => /^error/i.test(line)) ?? lines.at(-1) ?? "").slice(0, REASON_CHARS);
  if (stderr.includes("already has an active writer")) return { kind: "later", reason, until: now + NETWORK_WAIT };
  const fix = /no rollout found|is archived/.test(stderr)
    ? " To begin another thread, run init-review --new-thread."
    : "";
  return { kind: "blocked", reason: `Codex did not start: ${reason}${fix}` };
};

/** What became of a report. Whatever is not plainly answered or plainly refused is uncertain. */
export const deliveryOf = (ending: Ending, resumed: string | null, now: number): Delivery => {
  const { thread, answer, completed, failure, exitCode } = ending;
  if (thread === undefined && exitCode !== null && exitCode !== 0) return refusal(ending.stderr, now);
  if (thread !== undefined && resumed !== null && thread !== resumed) {
    return { kind: "uncertain", reason: `Codex opened thread ${thread} in place of ${resumed}.` };
  }
  if (exitCode === 0 && completed) return { kind: "delivered", answer: answer ?? "" };
  const reason = failure?.slice(0, REASON_CHARS) ?? "Codex ended before its turn did.";
  if (failure === undefined || answer !== undefined) return { kind: "uncertain", reason };
  if (QUOTA.test(failure)) return { kind: "later", reason, until: resetTime(failure, now) };
  if (SIGN_IN.test(failure)) return { kind: "blocked", reason: `Sign in with \`codex login\`. ${reason}` };
  return NETWORK.test(failure) ? { kind: "later", reason, until: now + NETWORK_WAIT } : { kind: "uncertain", reason };
};
