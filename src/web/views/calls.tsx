import { useState } from "preact/hooks";
import type { CallView } from "../../domain/dashboard/calls.ts";
import { useNow } from "../hooks/use-now.ts";
import { Card } from "../parts/card.tsx";
import { Empty } from "../parts/notice.tsx";
import { Segments } from "../parts/segments.tsx";
import { Call } from "./call.tsx";
import { NoCalls } from "./now.tsx";

const filters = {
  All: () => true,
  "With a model": (call: CallView) => call.model !== null,
  "Not answered": (call: CallView) => !["ok", "running", "pending"].includes(call.state),
};

type Filter = keyof typeof filters;

const options = (Object.keys(filters) as Array<Filter>).map((name) => [name, name] as const);

export function Calls({ calls }: { calls: ReadonlyArray<CallView> }) {
  const [filter, setFilter] = useState<Filter>("All");
  const now = useNow(30_000);
  const shown = calls.filter(filters[filter]);
  if (calls.length === 0) {
    return (
      <Card title="Recent calls">
        <NoCalls />
      </Card>
    );
  }
  return (
    <Card title="Recent calls" aside={<Segments label="Show" options={options} value={filter} onChoose={setFilter} />}>
      <p class="hint">
        Say whether you accepted, corrected or rejected an answer. A model that is seldom accepted on a tool is no
        longer chosen for it.
      </p>
      {shown.length === 0 ? (
        <Empty title="None of the recent calls match">
          <p>Choose All to see the others.</p>
        </Empty>
      ) : (
        <ul class="calls">
          {shown.map((call) => (
            <Call key={call.id} call={call} now={now} />
          ))}
        </ul>
      )}
    </Card>
  );
}
