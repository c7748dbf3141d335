import { useState } from "preact/hooks";
import { Icon } from "./icon.tsx";

/** A line for the user's terminal, with a button that copies it. */
export function Command({ line }: { line: string }) {
  const [copied, setCopied] = useState(false);
  // Only the window that has the focus may write, and that can be the pinned one.
  const copy = ({ view }: MouseEvent) => void view?.navigator.clipboard.writeText(line).then(() => setCopied(true));
  return (
    <span class="command">
      <code>{line}</code>
      <button
        class="plain"
        aria-label={copied ? "Copied" : `Copy ${line}`}
        onClick={copy}
        onBlur={() => setCopied(false)}
      >
        <Icon name={copied ? "check" : "copy"} />
      </button>
    </span>
  );
}
