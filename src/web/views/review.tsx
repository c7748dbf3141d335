import type { CallView } from "../../domain/dashboard/calls.ts";
import type { Review as Outcome } from "../../domain/routing/vocabulary.ts";
import { write } from "../api.ts";
import { words } from "../format.ts";
import { useSaved } from "../hooks/use-saved.ts";
import { Icon } from "../parts/icon.tsx";
import { Failure } from "../parts/notice.tsx";

const buttons = [
  { outcome: "accepted", icon: "check" },
  { outcome: "corrected", icon: "pencil" },
  { outcome: "rejected", icon: "cross" },
] as const;

export function Review({ call }: { call: CallView }) {
  const review = useSaved<Outcome | null>(call.review, (outcome) =>
    write("POST", "feedback", { request_id: call.id, outcome }),
  );
  return (
    <>
      <div class="review" role="group" aria-label={`Review ${call.tool}`}>
        {buttons.map(({ outcome, icon }) => (
          <button
            class={outcome}
            aria-pressed={review.value === outcome}
            disabled={!call.reviews.includes(outcome)}
            onClick={() => review.choose(outcome)}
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
