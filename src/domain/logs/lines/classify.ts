import { withoutTime } from "./clean.ts";
import { GRAMMAR } from "./grammar.ts";
import { type Kind, kindsOf } from "./kinds.ts";

/** What Docker, Compose, Turborepo, pnpm, Ant and xUnit put before the lines of a process that they run, and our own mark of a cut. */
const PROCESS_LABEL =
  /^…|^(?:#\d+ \d+\.\d+|[\w.-]+[-_]\d+ +\||[@\w/-]+:(?:test|build|lint|typecheck)[\w:-]*:|\S+\/\S+ (?:test|build|lint):|\[(?:exec|java|javac|junit|xUnit[^\]]*|\d+)\])(?: |$)/;
const LEVEL = /^(?:##)?\[(info|warn|warning|error|fatal)\] ?/i;
const LIBRARY =
  /node_modules|(?:site|dist)-packages|node:|\(internal\/|<anonymous>\)?$|<frozen |^\d+: +<?(?:std|core|alloc|test|__rustc)::|[/\\](?:vendor|gems|rustc|\.cargo|pkg[/\\]mod)[/\\]|\/usr\/(?:local\/)?(?:lib|include|go)\/|\/lib\/python\d|\/src\/(?:runtime|testing)\/|^at (?:javax?|jdk|sun|scala|sbt|kotlin|junit|System|Microsoft|Xunit|NUnit|org\.(?:junit|apache|gradle|scalatest|springframework))\./;

/** Patterns that are tied to a line's start are joined apart from the rest, so that they are tried only there. */
const RULES = GRAMMAR.flatMap(([kind, patterns]) =>
  [...Map.groupBy(patterns, ({ source }) => source.startsWith("^")).values()].map((group) => ({
    kind,
    pattern: new RegExp(group.map(({ source }) => source).join("|")),
  })),
);

const UNTELLING = kindsOf("plain", "trouble");

const unlabelled = (text: string) => withoutTime(text.trim().replace(PROCESS_LABEL, ""));
const indented = (text: string) => unlabelled(text).replace(LEVEL, "");

/** A line without its indentation, process label, time and log level. */
export const bodyOf = (text: string) => indented(text).trimStart();

/** The white space before a line's own text, on either side of its labels. */
export const indentOf = (text: string) => Math.max(0, text.search(/\S/)) + Math.max(0, indented(text).search(/\S/));

export const isTraceback = (text: string) => /^(?:\+ Exception Group )?Traceback \(/.test(bodyOf(text));

export const classify = (text: string): Kind => {
  const body = bodyOf(text);
  if (body === "") return "blank";
  const kind = RULES.find(({ pattern }) => pattern.test(body))?.kind ?? "plain";
  if (kind === "frame") return LIBRARY.test(body) ? "libraryFrame" : kind;
  const level = LEVEL.exec(unlabelled(text))?.[1]?.toLowerCase();
  if (level?.startsWith("warn") && (UNTELLING.has(kind) || kind === "diagnostic")) return "warning";
  return (level === "error" || level === "fatal") && UNTELLING.has(kind) ? "logged" : kind;
};
