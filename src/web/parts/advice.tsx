import { Command } from "./command.tsx";

/** A fix that ends in a command, as in "Run: ollama pull x", gets a button that copies the command. */
const LAST_COMMAND = /(?<=: )(?:ollama|localagentbridge|sudo) [\w :./@+-]{0,300}\w$/;

export function Advice({ text }: { text: string }) {
  const line = LAST_COMMAND.exec(text)?.[0];
  return line ? (
    <>
      {text.slice(0, -line.length)}
      <Command line={line} />
    </>
  ) : (
    <>{text}</>
  );
}
