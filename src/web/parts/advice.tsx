import { Command } from "./command.tsx";

/** A fix that ends in a command, as in "Run: ollama pull x", gets a button that copies the command. */
const ENDS_IN_COMMAND = /^(.*:) ((?:ollama|localagentbridge|sudo) [\w :./@+-]*[\w])$/s;

export function Advice({ text }: { text: string }) {
  const [, lead, line] = ENDS_IN_COMMAND.exec(text) ?? [];
  return line ? (
    <>
      {lead} <Command line={line} />
    </>
  ) : (
    <>{text}</>
  );
}
