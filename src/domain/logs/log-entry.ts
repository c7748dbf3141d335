// What one line of a service's log says, be it plain text, JSON, logfmt or a web server's access line.
import { Option, Predicate, Schema } from "effect";
import type { Stamp } from "./log-time.ts";

export type Level = "trace" | "debug" | "info" | "warn" | "error" | "fatal";

export interface Entry {
  readonly level: Level | undefined;
  readonly message: string;
  /** The other named values, as JSON has them or as text. An access line has `status`, `path` and so on. */
  readonly fields: Readonly<Record<string, unknown>>;
}

const SPELLINGS: Record<Level, string> = {
  trace: "trace trc verbose 10",
  debug: "debug dbg dbug 20",
  info: "info inf information notice log 30 i",
  warn: "warn wrn warning 40 w",
  error: "error err eror fail severe 50 e",
  fatal: "fatal ftl crit critical panic alert emerg 60 f",
};
const LEVELS = new Map(
  Object.entries(SPELLINGS).flatMap(([level, names]) => names.split(" ").map((name) => [name, level as Level])),
);
const LEVEL_WORDS = [...LEVELS.keys()].filter((name) => name.length > 2).join("|");
/** In capitals, in brackets or before a colon, near the start; or the letter that starts a line of glog. */
const LEVEL_MARK = new RegExp(
  String.raw`^([IWEF])(?= )|\b(${LEVEL_WORDS.toUpperCase()})\b|\[(?:\w+:)?(${LEVEL_WORDS})\]|^\W*(${LEVEL_WORDS})[:\s]`,
);
const HEADER_CHARS = 80;

const LEVEL_KEYS = ["level", "lvl", "severity", "levelname", "log.level", "@l", "loglevel"];
const MESSAGE_KEYS = ["msg", "message", "@m", "@mt", "event", "log", "MESSAGE"];
const TIME_KEYS = ["time", "ts", "timestamp", "@timestamp", "@t", "asctime", "datetime"];

const PAIR = /(?<![^\s,;([])([A-Za-z_@][\w.-]{0,60})=(?:"((?:[^"\\]|\\.)*)"|([^\s,;)\]]*))/g;
const ACCESS =
  /^(?<client>\S+) \S+ (?<user>\S+) \[[^\]]*\] "(?<method>[A-Z]+) (?<path>\S+)[^"]*" (?<status>\d{3}) (?<bytes>\S+)(?: "(?<referer>[^"]*)" "(?<agent>[^"]*)")?(?: (?<duration>[\d.]+)(?!\S))?/;

/** The two numbers that change a line's meaning: an HTTP status, and a level as pino and Bunyan write it. */
const STATUS =
  /(?:HTTP\/[\d.]+\\?"? |[Ss]tatus(?:_?[Cc]ode)?"?[=:]? ?"?|\b(?:GET|POST|PUT|PATCH|DELETE|HEAD) \/\S* (?:-> |- )?)([1-5]\d\d)\b(?![.\d]| ?ms)/;
const NUMBERED_LEVEL = /"level": ?([1-6]0)\b/;

export const statusOf = (line: string) => Number(STATUS.exec(line)?.[1] ?? 0);

/** Those two numbers as one, which is 0 for a line that has neither. */
export const codesOf = (line: string) =>
  statusOf(line) + (line.startsWith("{") ? 100 * Number(NUMBERED_LEVEL.exec(line)?.[1] ?? 0) : 0);

const levelOfStatus = (status: number) =>
  status === 0 ? undefined : status >= 500 ? "error" : status >= 400 ? "warn" : "info";

const decodeJson = Schema.decodeOption(Schema.fromJsonString(Schema.Unknown));

const pairsOf = (text: string) =>
  Object.fromEntries(Array.from(text.matchAll(PAIR), ([, key = "", quoted, bare]) => [key, quoted ?? bare]));

const isScalar = (value: unknown) => Predicate.isString(value) || Predicate.isNumber(value);

const ofRecord = (record: Readonly<Record<string, unknown>>, line: string): Entry => {
  const [level, message, time] = [LEVEL_KEYS, MESSAGE_KEYS, TIME_KEYS].map((keys) =>
    keys.find((key) => isScalar(record[key])),
  );
  const textOf = (key: string | undefined) => (key === undefined ? "" : String(record[key]));
  return {
    level: LEVELS.get(textOf(level).toLowerCase()) ?? levelOfStatus(statusOf(line)),
    message: textOf(message).trimEnd(),
    fields: Object.fromEntries(Object.entries(record).filter(([key]) => ![level, message, time].includes(key))),
  };
};

export const entryOf = (line: string, stamp: Stamp | undefined): Entry => {
  const record = line.startsWith("{") ? Option.getOrUndefined(decodeJson(line)) : undefined;
  if (Predicate.isObject(record)) return ofRecord(record, line);
  if (/^[\w@.]+=\S.* [\w.]+=/.test(line)) return ofRecord(pairsOf(line), line);
  const request = ACCESS.exec(line)?.groups;
  if (request) {
    const fields = { ...pairsOf(line), ...Object.fromEntries(Object.entries(request).filter(([, value]) => value)) };
    return { level: levelOfStatus(Number(request["status"])), message: "", fields };
  }
  const text = stamp ? `${line.slice(0, stamp.from)}${line.slice(stamp.to)}`.replace("[]", "").trim() : line.trim();
  const [fields, mark] = [text.includes("=") ? pairsOf(text) : {}, LEVEL_MARK.exec(text.slice(0, HEADER_CHARS))];
  const named = mark?.slice(1).find(Boolean) ?? fields["level"] ?? "";
  return { level: LEVELS.get(named.toLowerCase()) ?? levelOfStatus(statusOf(line)), message: text, fields };
};
