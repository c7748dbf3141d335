// Whether Codex went on to read a file through its shell after one of our tools had replied about it.
// File names are held only while a rollout is being read. What is kept is a yes or no for each reply.
import { RoutedTool } from "../routing/vocabulary.ts";
import { formatOf } from "../text/formats.ts";
import { asName, asTime, field } from "./json-fields.ts";

/** One of our replies in a rollout. */
export interface SeenReply {
  /** Codex's id of the call, which a fork's copy shares. */
  readonly id: string;
  readonly at: number;
  readonly tool: string;
  reread: boolean;
}

export type ToolLine =
  | { readonly type: "reply"; readonly reply: SeenReply; readonly files: ReadonlySet<string> }
  | { readonly type: "command"; readonly read: ReadonlyArray<string> };

/** A user may register the server under any name, so our calls are known by the tool's. */
const OUR_TOOLS = new Set<string>([...RoutedTool.literals, "delegate_file", "delegate_pdf"]);

const listOf = (value: unknown): ReadonlyArray<unknown> => (Array.isArray(value) ? value : [value]);

const textsOf = (value: unknown) => listOf(value).filter((each) => typeof each === "string");

/** The shell and the call may start from different folders, so a file is known by its last name. */
const nameOf = (path: string) => path.slice(Math.max(path.lastIndexOf("/"), path.lastIndexOf("\\")) + 1);

/** A text reply opens each file's quotes with its path, and a JSON reply has it under `path`. */
const QUOTED_FILE = /(?<=^== )(?!\()[^\n]{1,300}?\.\w{1,8}(?=:\d| p\.\d| \(|$)|(?<="path":")[^"]{1,300}/gm;

function replyOf(item: unknown, timestamp: unknown): ToolLine | undefined {
  const [id, tool, at] = [asName(field(item, "id")), asName(field(item, "tool")), asTime(timestamp)];
  if (id === null || at === null || tool === null || !OUR_TOOLS.has(tool)) return undefined;
  if (field(item, "status") !== "completed") return undefined;
  const given = ["file_paths", "path"].flatMap((key) => textsOf(field(field(item, "arguments"), key)));
  const texts = listOf(field(field(item, "result"), "content")).flatMap((part) => textsOf(field(part, "text")));
  const quoted = texts.flatMap((text) => text.match(QUOTED_FILE) ?? []);
  return { type: "reply", reply: { id, at, tool, reread: false }, files: new Set([...given, ...quoted].map(nameOf)) };
}

/** A word of a command, in quotes or bare, with the `>` before it if it is written to. */
const WORD = /(>\s*|\btee\s+(?:-a\s+)?)?(?:"([^"'\n]*)"|'([^"'\n]*)'|([^\s"'|;&<>(),=]+))/g;

const namesIn = (command: string) =>
  [...command.matchAll(WORD)].flatMap(([, written, ...word]) => (written ? [] : nameOf(word.join(""))));

/**
 * Codex marks the commands that it knows to be reads. Any other that names a log, a table or a document reads it too,
 * as `jq` and `pdftotext` do. One that names source code may be running it, and is left out.
 */
function commandOf(item: unknown): ToolLine {
  const read = listOf(field(item, "parsed_cmd")).flatMap((part) => {
    const names = textsOf(field(part, "cmd")).flatMap(namesIn);
    const isRead = field(part, "type") === "read" || field(part, "type") === "search";
    return isRead ? names : names.filter((name) => formatOf(name) !== "code");
  });
  return { type: "command", read };
}

/** An `item_completed` event, if it is a call of ours or a shell command. */
export function toolLineOf(item: unknown, timestamp: unknown) {
  if (field(item, "type") === "McpToolCall") return replyOf(item, timestamp);
  return field(item, "type") === "CommandExecution" ? commandOf(item) : undefined;
}

/** A file that is opened later than this is taken to be opened for another purpose. */
const COMMANDS_WATCHED = 5;

/** Adds each reply to `seen`, and watches the commands that follow it. `Place` is where in the rollout it stands. */
export function rereadWatch<Place>(seen: Array<SeenReply>) {
  let open: Array<{ reply: SeenReply; files: ReadonlySet<string>; place: Place; left: number }> = [];

  function note(line: ToolLine, place: Place) {
    if (line.type === "reply") {
      seen.push(line.reply);
      if (line.files.size > 0) open.push({ ...line, place, left: COMMANDS_WATCHED });
      return;
    }
    // Of several replies about one file, the last is the one that did not suffice.
    const unblamed = new Set(line.read);
    for (const { reply, files } of open.toReversed())
      for (const name of files) if (unblamed.delete(name)) reply.reread = true;
    open = open.filter((watch) => --watch.left > 0);
  }

  return {
    note,
    endTurn: () => void (open = []),
    /** Where the earliest reply that is still watched stands. */
    earliest: () => open[0]?.place,
  };
}
