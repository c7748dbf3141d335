import { appendBlock, removeBlock, type Span, spliceLines } from "./edits/splice.ts";

/** An agent pays for these lines on every turn, so each must change what it does. */
export const POLICY = `## LocalAgentBridge
- Before reading a large log, diff, PDF, table or document (over about 10 KB), pass its path in \`file_paths\` to \`analyze_test_output\`, \`review_diff\` or \`summarize_context\`. Do not paste its content.
- Run a test or build that prints much as \`localagentbridge run -- COMMAND\`: same exit code, only the failures.
- To find code by what it does, call \`find_relevant_context\`. For a known file, an exact name or a small input, use your own tools.
- Use \`evidence\` whatever the \`status\`: it is quoted from the source. \`answer\` is a small model's guess; check it against the evidence.
- For more, call \`expand\` with the \`request_id\` rather than reading the whole file. Edits, design and security decisions stay with you.`;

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
