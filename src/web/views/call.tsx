import { useState } from "preact/hooks";
import type { AttemptView, CallView } from "../../domain/dashboard/calls.ts";
import { ago, bytes, counted, dateAndTime, duration, words } from "../format.ts";
import { AttemptFigures } from "../parts/attempt-figures.tsx";
import { StateBadge } from "../parts/badge.tsx";
import { Icon } from "../parts/icon.tsx";
import { Outcome } from "../parts/outcome.tsx";
import { Review } from "./review.tsx";

const Attempt = ({ attempt }: { attempt: AttemptView }) => (
  <li>
    <div>
      <p class="attempt-title">
        <b>{attempt.model}</b>
        <StateBadge state={attempt.status} />
      </p>
      <p class="hint">{attempt.why}</p>
    </div>
    <AttemptFigures attempt={attempt} withPrompt />
  </li>
);

const Details = ({ call }: { call: CallView }) => (
  <div class="call-details">
    {call.attempts.length > 0 && (
      <ol class="attempts" aria-label="Attempts">
        {call.attempts.map((attempt) => (
          <Attempt key={attempt.id} attempt={attempt} />
        ))}
      </ol>
    )}
    <Outcome call={call} />
    <p class="hint">
      {dateAndTime(call.at)} · {words(call.kind)}
      {call.cap && ` · ${call.cap} cap`} · <code>{call.id}</code>
    </p>
  </div>
);

function routeOf({ model, kind, attempts, cached, reason }: CallView) {
  const notes = [
    kind === "opinion" && "one of a consensus",
    kind === "follow_up" && "follow-up",
    attempts.length > 1 && counted(attempts.length, "attempt"),
    cached && "cached",
    reason && words(reason),
  ];
  return [model ?? "No model", ...notes].filter(Boolean).join(" · ");
}

export function Call({ call, now }: { call: CallView; now: number }) {
  const [open, setOpen] = useState(false);
  const { inputBytes, returnedBytes, durationMs } = call;
  return (
    <li class="call">
      <button class="call-summary" aria-expanded={open} onClick={() => setOpen(!open)}>
        <Icon name="chevron" />
        <span class="lines">
          <code>{call.tool}</code>
          <span class="hint">{routeOf(call)}</span>
        </span>
        <StateBadge state={call.state} />
        <span class="lines sizes">
          {call.state !== "error" && inputBytes !== null && returnedBytes !== null && (
            <span>{`${bytes(inputBytes)} → ${bytes(returnedBytes)}`}</span>
          )}
          <span class="hint">
            {durationMs !== null && `${duration(durationMs)} · `}
            {ago(call.at, now)}
          </span>
        </span>
      </button>
      <Review call={call} />
      {open && <Details call={call} />}
    </li>
  );
}
