import { appendBlock, removeBlock, type Span, spliceLines } from "./text-edits.ts";

/** An agent pays for these lines on every turn, so each must change what it does. */
export const POLICY = `## LocalAgentBridge
- To read logs, diffs, documents, tables or unfamiliar code, call its tools first, with paths, \`terms\` or \`symbols\`, and \`max_bytes\` 15000: a second call costs more than a long reply.
- Never look at a table first: write \`sql\`, guessing names and values. A miss lists them, so it costs no more than a look.
- Its quotes and figures are exact, so do not read them again. A local model's words are only a hint.
- Run long tests and builds as \`localagentbridge run -- COMMAND\`.`;

const [OPEN, CLOSE] = ["<!-- localagentbridge -->", "<!-- /localagentbridge -->"];
const BLOCK = `${OPEN}\n${POLICY}\n${CLOSE}`;

const blockIn = (text: string): Span | undefined => {
  const close = text.indexOf(CLOSE);
  const open = text.lastIndexOf(OPEN, close);
  return close === -1 || open === -1 ? undefined : [open, close + CLOSE.length];
};

export const addPolicy = (text: string) => {
  const block = blockIn(text);
  return block ? spliceLines(text, block, BLOCK) : appendBlock(text, BLOCK);
};

export const removePolicy = (text: string) => {
  const block = blockIn(text);
  return block ? removeBlock(text, block) : text;
};
