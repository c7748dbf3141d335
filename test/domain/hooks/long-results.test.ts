import { expect, it } from "vitest";
import * as Long from "../../../src/domain/hooks/long-results.ts";
import { seeded, soupOf } from "../../support/seeded.ts";

const parts = (chars: number) => [{ type: "text", text: "x".repeat(chars) }];
const picture = { type: "image", data: "x" };

const claude = (content) => Long.claudeLongResult({ tool_response: content });
const codex = (content, limits = []) => Long.codexLongResult({ tool_response: { content } }, limits);
const gemini = (llmContent, limits = []) =>
  Long.geminiLongResult({ transcript_path: "/p/chats/a", tool_response: { llmContent } }, limits);
const opencode = (content, limits?) =>
  Long.openCodeLongResult({ tool_name: "other_dump", tool_response: { content }, limits });

it.each([
  ["Claude Code", claude, 50_000],
  ["Codex", codex, 48_000],
  ["Gemini CLI", gemini, 40_000],
  ["OpenCode", opencode, 51_200],
])("%s keeps a result that it shows whole, or that holds a picture", (_, longResult, limit) => {
  expect(longResult(parts(limit))).toBeUndefined();
  expect(longResult(parts(limit + 1)).whole.text).toHaveLength(limit + 1);
  expect(longResult([...parts(limit + 1), picture])).toBeUndefined();
});

it("follows a limit that the user has raised or lifted", () => {
  const long = parts(90_000);
  expect([
    codex(long, [20_000]),
    gemini(long, [90_000]),
    gemini(long, [0]),
    opencode(long, { max_bytes: 90_000 }),
  ]).toEqual(Array(4).fill(undefined));
  expect(opencode([{ text: "a\n".repeat(2001) }])).toBeDefined();
});

it("keeps Gemini CLI's frame and exit code around the digest", () => {
  const tail = "\nExit Code: 3\nProcess Group PGID: 7\n</untrusted_context>";
  const result = gemini(`<untrusted_context>\nOutput: ${"x".repeat(50_000)}${tail}`);
  expect(result).toMatchObject({ exitCode: 3, whole: { text: "x".repeat(50_000) } });
  const reply = result.reply("digest\n", (_, text) => text);
  expect(reply.hookSpecificOutput.tailToolCallRequest.args.file_path).toBe(
    `<untrusted_context>\nOutput: digest${tail}`,
  );
});

it("gives Gemini CLI any long result back as it was, if the digest is the whole text", () => {
  const random = seeded(1);
  const pieces = [
    "<untrusted_context>\n",
    "\n</untrusted_context>",
    "Output: ",
    "\nExit Code: 1",
    "\nSignal: 9",
    "\n",
    "x",
  ];
  for (let round = 0; round < 300; round++) {
    const llmContent = `${soupOf(random, 4, pieces)}${"x".repeat(40_001)}${soupOf(random, 4, pieces)}`;
    const result = Long.geminiLongResult({ transcript_path: "/a/b/c", tool_response: { llmContent } }, [])!;
    let saved = "";
    result.reply((result.whole as { text: string }).text, (_, text) => (saved = text));
    expect(saved.replace(/\s/g, "")).toBe(llmContent.replace(/\s/g, ""));
  }
});
