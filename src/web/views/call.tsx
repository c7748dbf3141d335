// One call: its row in the list, its details, and its review.
import { useState } from "preact/hooks";
import type { AttemptView, CallView } from "../../domain/dashboard/calls.ts";
import { write } from "../api.ts";
import { Figure } from "../figures.tsx";
import { ago, bytes, count, counted, dateAndTime, duration, speed, words } from "../format.ts";
import { Advice, Failure, Icon, StateBadge } from "../parts.tsx";
import { useSaved } from "../server-state.ts";

/** Estimates while the attempt runs, then the backend's own counters. The time is that of its last sign of life. */
export function AttemptFigures({ attempt, withPrompt }: { attempt: AttemptView; withPrompt: boolean }) {
  const { status, estimated } = attempt;
  return (
    <dl class="figures">
      <Figure label="Time" value={attempt.durationMs} format={duration} />
      {withPrompt && !estimated && <Figure label="Prompt tokens" value={attempt.promptTokens} format={count} />}
      <Figure label="Output tokens" value={attempt.outputTokens} format={count} estimated={estimated} />
      <Figure
        label="Speed"
        value={attempt.tokensPerSecond}
        format={speed}
        estimated={estimated}
        {...(status === "running" && { absent: "awaiting output" })}
      />
    </dl>
  );
}

function sentenceOf({ state, kind, reason, explanation, cached, model }: CallView) {
  if (state === "stale") return "Its process stopped or fell silent before the model finished.";
  if (state === "running") return undefined;
  if (explanation) return explanation;
  if (state === "error") return "The caller was told why. That is not recorded, since it may quote your files.";
  if (state === "cancelled") return "The caller stopped waiting for it.";
  if (reason) return `${words(reason)}.`;
  if (cached) return "The answer came from the cache.";
  if (kind === "expand") return "It gave more of an earlier reply.";
  return model === null && state === "ok" ? "Code selected the evidence, and no model was asked." : undefined;
}

/** Why a call ended as it did, where its attempts do not say. */
export function Outcome({ call }: { call: CallView }) {
  const sentence = sentenceOf(call);
  return sentence ? (
    <p class="outcome">
      <Advice text={sentence} />
    </p>
  ) : null;
}

/** Every model that ran, in order. */
export const modelsOf = ({ attempts, model }: CallView) =>
  attempts.map((attempt) => attempt.model).join(", ") || (model ?? "No model");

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
    {call.reviews.length > 0 && (
      <p class="hint">
        {call.countsFor ? `A review counts for ${call.countsFor}.` : "No model answered, so a review counts for none."}
      </p>
    )}
    <p class="hint">
      {dateAndTime(call.at)}
      {call.cap && ` · ${call.cap} cap`} · <code>{call.id}</code>
      {call.parentId && (
        <>
          {" "}
          · belongs to <code>{call.parentId}</code>
        </>
      )}
    </p>
  </div>
);

const REVIEWS = [
  { outcome: "accepted", icon: "check" },
  { outcome: "corrected", icon: "pencil" },
  { outcome: "rejected", icon: "cross" },
] as const;

/** A click on the review that is given takes it back. */
function Review({ call }: { call: CallView }) {
  const review = useSaved(call.review, (outcome) => write("POST", "feedback", { request_id: call.id, outcome }));
  return (
    <>
      <div class="review" role="group" aria-label={`Review ${call.tool}`}>
        {REVIEWS.map(({ outcome, icon }) => (
          <button
            class={outcome}
            aria-pressed={review.value === outcome}
            disabled={!call.reviews.includes(outcome)}
            onClick={() => review.choose(review.value === outcome ? null : outcome)}
          >
            <Icon name={icon} />
            {words(outcome)}
          </button>
        ))}
      </div>
      <Failure error={review.error} />
    </>
  );
}

function summaryOf(call: CallView) {
  const { caller, kind, attempts, cached, reason, explanation } = call;
  return [
    caller,
    kind === "expand" ? "more of an earlier reply" : modelsOf(call),
    kind === "opinion" && "one of a consensus",
    kind === "follow_up" && "follow-up",
    attempts.length > 1 && counted(attempts.length, "attempt"),
    cached && "cached",
    explanation?.split(/\.(?: |$)/)[0] ?? (reason && words(reason)),
  ]
    .filter(Boolean)
    .join(" · ");
}

export function Call({ call, now }: { call: CallView; now: number }) {
  const [open, setOpen] = useState(false);
  const { inputBytes, returnedBytes, durationMs } = call;
  const read = inputBytes ? `${bytes(inputBytes)} → ` : "";
  return (
    <li class="call">
      <button class="call-summary" aria-expanded={open} onClick={() => setOpen(!open)}>
        <Icon name="chevron" />
        <span class="lines">
          <code>{call.tool}</code>
          <span class="hint route">{summaryOf(call)}</span>
        </span>
        <StateBadge state={call.state} />
        <span class="lines sizes">
          {Boolean(returnedBytes) && <span>{read + bytes(returnedBytes ?? 0)}</span>}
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
