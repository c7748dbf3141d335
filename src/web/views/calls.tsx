import { useRef, useState } from "preact/hooks";
import type { CallPage, CallView } from "../../domain/dashboard/calls.ts";
import type { Live } from "../../domain/dashboard/live.ts";
import { type Address, queryOf } from "../browser.ts";
import { Segments } from "../controls.tsx";
import { Card, Empty, Failure } from "../parts.tsx";
import { useNow, useReport, useStats } from "../server-state.ts";
import { Call } from "./call.tsx";

const SHOWN = [
  ["", "All"],
  ["model", "With a model"],
  ["unanswered", "Not answered"],
  ["reviewed", "Reviewed"],
] as const;

interface Props {
  live: Live;
  address: Address;
}

function Filters({ live, address }: Props) {
  const callers = useStats("all", live.current?.caller).value?.local.by_caller ?? [];
  const narrow = (key: string, value: string) =>
    address.go({ [key]: value, before: "" }, key === "search" ? "replace" : "push");
  return (
    <div class="filters">
      <input
        type="search"
        aria-label="Search all calls"
        placeholder="Search by tool, model, reason, id or day"
        value={address.get("search")}
        onInput={(event) => narrow("search", event.currentTarget.value)}
      />
      <select aria-label="Caller" onChange={(event) => narrow("caller", event.currentTarget.value)}>
        {[{ caller: "", title: "Every caller" }, ...callers].map(({ caller, title }) => (
          <option key={caller} value={caller} selected={caller === address.get("caller")}>
            {title}
          </option>
        ))}
      </select>
      <Segments<string>
        label="Show"
        options={SHOWN}
        value={address.get("show")}
        onChoose={(show) => narrow("show", show)}
      />
    </div>
  );
}

/** While `isHeld`, no row comes, goes or moves, so that a click lands on the call that was pointed at. */
function useStillRows(latest: ReadonlyArray<CallView>, isHeld: boolean) {
  const shown = useRef(latest);
  shown.current = isHeld ? shown.current.map((row) => latest.find(({ id }) => id === row.id) ?? row) : latest;
  return shown.current;
}

function Rows({ calls }: { calls: ReadonlyArray<CallView> }) {
  const [pointed, setPointed] = useState(false);
  const [keyed, setKeyed] = useState(false);
  const rows = useStillRows(calls, pointed || keyed);
  const now = useNow(30_000);
  const hasNews = calls.some((call) => !rows.includes(call));
  return (
    <>
      <p class="hint held" role="status">
        {hasNews && "Newer calls will show when you leave the list."}
      </p>
      <ul
        class="calls"
        onPointerEnter={() => setPointed(true)}
        onPointerLeave={() => setPointed(false)}
        onFocusIn={({ target }) => setKeyed((target as Element).matches(":focus-visible"))}
        onFocusOut={() => setKeyed(false)}
      >
        {rows.map((call) => (
          <Call key={call.id} call={call} now={now} />
        ))}
      </ul>
    </>
  );
}

function Pager({ address, next }: { address: Address; next: string | null }) {
  const turnTo = (before: string) => {
    address.go({ before });
    scrollTo(0, 0);
  };
  return (
    <div class="pager">
      {address.get("before") && <button onClick={() => turnTo("")}>Newest calls</button>}
      {next && <button onClick={() => turnTo(next)}>Older calls</button>}
    </div>
  );
}

export function Calls({ live, address }: Props) {
  const query = queryOf(
    Object.fromEntries(["search", "show", "caller", "before"].map((key) => [key, address.get(key)])),
  );
  // A crash changes a call's state and writes nothing.
  const { value: page, error, path } = useReport<CallPage>(`calls${query}`, `${live.revision} ${live.health}`);
  return (
    <Card title="Calls">
      <Filters live={live} address={address} />
      <p class="hint">
        Say whether you accepted, corrected or rejected an answer, and click again to take it back. A model that is
        seldom accepted on a tool is no longer chosen for it.
      </p>
      <Failure error={error} />
      {page && page.calls.length > 0 && <Rows key={path} calls={page.calls} />}
      {page?.calls.length === 0 && (
        <Empty title={query ? "No call matches" : "No calls yet"}>
          <p>{query ? "Every recorded call was searched." : "Each call shows here as it is made."}</p>
        </Empty>
      )}
      {page && <Pager address={address} next={page.next} />}
    </Card>
  );
}
