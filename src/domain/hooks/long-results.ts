// Which results an agent would cut, and how each agent takes a digest in their place. A result that the model would
// see whole is left alone, so where an agent's limit is uncertain the highest one counts.
import { dirname, join } from "node:path";

export interface LongResult {
  /** The whole result, or the file in which the agent saved it. */
  readonly whole: { readonly text: string } | { readonly file: string };
  /** Only of a command that failed. That `cat ci.log` succeeded says nothing of the log. */
  readonly exitCode?: number | undefined;
  /** What the hook prints to give the model the digest. `save` writes text to a new file in a folder, and names it. */
  reply(digest: string, save: (folder: string, text: string) => string): object;
}

interface Part {
  readonly text?: string;
}

/** Nothing if a part is a picture or a link, which a digest would lose. */
const textOf = (parts: ReadonlyArray<Part> = []) =>
  parts.every(({ text }) => text !== undefined) ? parts.map(({ text }) => text).join("\n") : undefined;

const asParts = (text: string) => [{ type: "text", text }];

export interface ClaudeResult {
  readonly tool_response:
    | string
    | Array<Part>
    | { readonly persistedOutputPath?: string; readonly persistedOutputSize?: number; readonly isImage?: boolean };
}

/** Past this Claude Code shows the first 2 KB of an MCP result, unless its tool has asked for more. */
const CLAUDE_MCP_CHARS = 50_000;
const CLAUDE_SPILL_NOTICE = /^Error: result \(.*\) exceeds maximum allowed tokens\. Output has been saved to (.+)\.$/m;

export const claudeLongResult = ({ tool_response: response }: ClaudeResult): LongResult | undefined => {
  const output = (fields: object) => ({ hookSpecificOutput: { hookEventName: "PostToolUse", ...fields } });
  if (Array.isArray(response) || typeof response === "string") {
    const text = (typeof response === "string" ? response : textOf(response)) ?? "";
    // A hook is not told which tools have asked for more, so here the digest goes beside the result.
    if (text.length > CLAUDE_MCP_CHARS)
      return { whole: { text }, reply: (digest) => output({ additionalContext: digest }) };
    const file = typeof response === "string" ? CLAUDE_SPILL_NOTICE.exec(response)?.[1] : undefined;
    if (file === undefined) return undefined;
    return { whole: { file }, reply: (digest) => output({ updatedToolOutput: asParts(digest) }) };
  }
  const { persistedOutputPath: file, persistedOutputSize: _, ...rest } = response;
  if (file === undefined || rest.isImage) return undefined;
  return { whole: { file }, reply: (stdout) => output({ updatedToolOutput: { ...rest, stdout } }) };
};

export interface CodexResult {
  readonly tool_response: { readonly content?: Array<Part>; readonly structuredContent?: unknown };
}

const CODEX_TOKENS = 10_000;
/** Codex counts four bytes a token, and allows an MCP result a fifth more. */
const CODEX_BYTES_A_TOKEN = 4.8;

/** Only for MCP tools: a command's output is already cut when a hook gets it, and Codex saves no copy. */
export const codexLongResult = (event: CodexResult, limits: ReadonlyArray<number>): LongResult | undefined => {
  const { content, structuredContent } = event.tool_response;
  const text = structuredContent ? JSON.stringify(structuredContent) : textOf(content);
  if (!text || Buffer.byteLength(text) <= Math.max(CODEX_TOKENS, ...limits) * CODEX_BYTES_A_TOKEN) return undefined;
  // Despite the names, the turn goes on, with this text as the result.
  return { whole: { text }, reply: (stopReason) => ({ continue: false, stopReason }) };
};

export interface GeminiResult {
  readonly transcript_path: string;
  readonly tool_response: { readonly llmContent: string | Array<Part>; readonly error?: unknown };
}

const GEMINI_CHARS = 40_000;
/** What Gemini CLI writes before and after a result. The digest keeps both. */
const GEMINI_HEAD = /^(?:<untrusted_context>\n)?(?:Output: )?/;
const GEMINI_TAIL = /(?:\n(?:Exit Code|Signal|Background PIDs|Process Group PGID): .*)*(?:\n<\/untrusted_context>)?$/;
const GEMINI_TAIL_CHARS = 500;

export const geminiLongResult = (event: GeminiResult, limits: ReadonlyArray<number>): LongResult | undefined => {
  const { llmContent: content, error } = event.tool_response;
  // It cuts neither an error nor a result of several parts, and nothing at all with a limit of 0.
  const framed = typeof content === "string" ? content : content.length === 1 ? textOf(content) : undefined;
  const limit = limits.some((each) => each <= 0) ? Infinity : Math.max(GEMINI_CHARS, ...limits);
  if (error || framed === undefined || framed.length <= limit) return undefined;
  const head = GEMINI_HEAD.exec(framed)?.[0] ?? "";
  const tail = GEMINI_TAIL.exec(framed.slice(-GEMINI_TAIL_CHARS))?.[0] ?? "";
  return {
    whole: { text: framed.slice(head.length, framed.length - tail.length) },
    exitCode: Number(/^Exit Code: (\d+)/m.exec(tail)?.[1]) || undefined,
    // Text from a hook reaches the model only as an error. So the agent reads it from a file, in its own folder.
    reply: (digest, save) => {
      const file_path = save(
        join(dirname(event.transcript_path), "..", "tool-outputs"),
        head + digest.trimEnd() + tail,
      );
      return { hookSpecificOutput: { tailToolCallRequest: { name: "read_file", args: { file_path } } } };
    },
  };
};

export interface OpenCodeResult {
  readonly tool_name: string;
  readonly limits?: { readonly max_lines?: number; readonly max_bytes?: number };
  readonly tool_response: {
    readonly content?: Array<Part>;
    readonly output?: string;
    readonly metadata?: { readonly outputPath?: string; readonly exit?: number | null };
  };
}

export const openCodeLongResult = ({ tool_name, tool_response, limits }: OpenCodeResult): LongResult | undefined => {
  const { content, metadata: { outputPath: file, exit } = {} } = tool_response;
  // A command that was stopped has no exit code, and OpenCode's own text says why.
  if (tool_name === "bash" && file !== undefined && typeof exit === "number")
    return { whole: { file }, exitCode: exit || undefined, reply: (output) => ({ output }) };
  const { max_lines = 2000, max_bytes = 51_200 } = limits ?? {};
  const text = textOf(content);
  if (!text || (Buffer.byteLength(text) <= max_bytes && text.split("\n").length <= max_lines)) return undefined;
  return { whole: { text }, reply: (digest) => ({ content: asParts(digest) }) };
};
