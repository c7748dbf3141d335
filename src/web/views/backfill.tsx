import { write } from "../api.ts";
import { useSaved } from "../hooks/use-saved.ts";
import { Failure } from "../parts/notice.tsx";

/** Says that older sessions are not counted yet, and offers to read them. */
export function Backfill({ completeFrom }: { completeFrom: string }) {
  const { saving, error, choose } = useSaved(false, () => write("POST", "backfill"));
  return (
    <>
      <p class="footnote">
        Sessions from before {completeFrom} have not been read.
        <button disabled={saving} onClick={() => choose(true)}>
          {saving ? "Reading…" : "Read them"}
        </button>
      </p>
      <Failure error={error} />
    </>
  );
}
