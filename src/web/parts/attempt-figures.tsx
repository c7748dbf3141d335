import type { AttemptView } from "../../domain/dashboard/calls.ts";
import { count, duration, speed } from "../format.ts";
import { useNow } from "../hooks/use-now.ts";
import { Figure } from "./figure.tsx";

const CLOCK_MS = 200;

/** Estimates while the attempt runs, then the backend's own counters. */
export function AttemptFigures({ attempt, withPrompt }: { attempt: AttemptView; withPrompt: boolean }) {
  const { status, estimated } = attempt;
  const running = status === "running";
  const now = useNow(running ? CLOCK_MS : null);
  return (
    <dl class="figures">
      <Figure label="Time" value={running ? Math.max(0, now - attempt.at) : attempt.durationMs} format={duration} />
      {withPrompt && !estimated && <Figure label="Prompt tokens" value={attempt.promptTokens} format={count} />}
      <Figure label="Output tokens" value={attempt.outputTokens} format={count} estimated={estimated} />
      <Figure
        label="Speed"
        value={attempt.tokensPerSecond}
        format={speed}
        estimated={estimated}
        {...(running && { absent: "awaiting output" })}
      />
    </dl>
  );
}
