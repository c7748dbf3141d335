import { expect, test } from "vitest";
import { writeReply } from "../../../src/domain/reply/writing.ts";
import { type SeenReply, toolLineOf } from "../../../src/domain/usage/rereads.ts";
import { rolloutReader, startOf } from "../../../src/domain/usage/rollout-reader.ts";
import { record, session, shellCommand, toolCall, turn } from "../../support/rollouts.ts";
import { anyJson, seeded } from "../../support/seeded.ts";

function read(text: string, from = startOf("t", 1), chunkBytes = 1 << 20) {
  const replies: SeenReply[] = [];
  const reader = rolloutReader(from, new Map(), replies);
  const bytes = Buffer.from(text).subarray(from.offset);
  for (let at = 0; at < bytes.length; at += chunkBytes) reader.push(bytes.subarray(at, at + chunkBytes));
  return { cursor: reader.finish(), rereads: replies.map(({ reread }) => reread) };
}

const about = (path: string, id = "a") => toolCall(id, "summarize_context", { file_paths: [path] });
const evidence = [
  { path: "src/cart.ts", start: 12, end: 12, symbol: "total", text: "== other.ts" },
  { path: "docs/the terms.v2.pdf", page: 3, text: "A page." },
  { path: "app/(shop)/tax.ts", start: 1, end: 9 },
];
const reply = writeReply({ status: "ok", evidence }, "text");
const found = toolCall("a", "find_relevant_context", { task: "x" }, reply);

test.each([
  ["a read of the file", about("logs/ci.log") + shellCommand("tail -n 50 /p/logs/ci.log", "read"), true],
  ["a program of its own on a table", about("a b.csv") + shellCommand(`python -c "read_csv('a b.csv')"`), true],
  ["a Windows path", about("docs/a.pdf") + shellCommand("pdftotext docs\\a.pdf -"), true],
  ["a read of a file that the reply quoted", found + shellCommand("sed -n 1,40p src/cart.ts", "read"), true],
  ["a read of a document that it quoted", found + shellCommand("pdftotext 'docs/the terms.v2.pdf' -"), true],
  ["a read of a file that it only located", found + shellCommand("cat 'app/(shop)/tax.ts'", "read"), true],
  ["a read of a file that a quote only mentions", found + shellCommand("cat other.ts", "read"), false],
  ["a run of the source", found + shellCommand("node src/cart.ts"), false],
  ["a new run into the log", about("ci.log") + shellCommand("npm test > ci.log 2>&1"), false],
  ["a read of another file", about("ci.log") + shellCommand("cat old-ci.log", "read"), false],
  ["a read in the next turn", about("ci.log") + turn("m") + shellCommand("cat ci.log", "read"), false],
  ["a read much later", about("ci.log") + shellCommand("ls").repeat(5) + shellCommand("cat ci.log", "read"), false],
])("%s", (_, text, isReread) => {
  for (const chunkBytes of [7, 300, 1 << 20]) expect(read(text, undefined, chunkBytes).rereads).toEqual([isReread]);
});

test("only the last reply about a file is blamed, and another server's tool is not counted", () => {
  const calls = about("ci.log") + about("ci.log", "b") + toolCall("c", "read_file", { path: "ci.log" });
  expect(read(calls + shellCommand("cat ci.log", "read")).rereads).toEqual([false, true]);
});

test("a read that is written after the rollout was last looked at counts, and the cursor holds no name", () => {
  const first = session(1) + record(1, "r", [9, 0, 1, 0]) + about("CANARY.log") + shellCommand("ls");
  const { cursor, rereads } = read(first, undefined, 100);
  expect(rereads).toEqual([false]);
  expect(JSON.stringify(cursor)).not.toContain("CANARY");
  const whole = first + shellCommand("cat CANARY.log", "read") + turn("m");
  expect(read(whole, cursor)).toMatchObject({ rereads: [true], cursor: { offset: whole.length } });
});

test("any JSON in an event's fields is a reply, a command or nothing", () => {
  const random = seeded(1);
  const keys = ["content", "text", "file_paths", "path", "cmd", "type"];
  for (let round = 0; round < 500; round++) {
    const [result, given, parsed_cmd] = [0, 1, 2].map(() => anyJson(random, keys, ["read", "a.log", '"> ', reply]));
    const call = { type: "McpToolCall", id: "a", tool: "review_diff", status: "completed", result, arguments: given };
    expect(toolLineOf(call, "2027-01-04T09:00:00Z")?.type).toBe("reply");
    expect(toolLineOf({ type: "CommandExecution", parsed_cmd }, undefined)?.type).toBe("command");
  }
});
