// The fixtures are a bridge.db that release 1.1.0 wrote, and what its `stats --json` printed for it.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { expect, it } from "vitest";
import { rowsOf } from "../../support/bridge.ts";
import { dashboardHome, startDashboard } from "../../support/dashboard.ts";
import { writeFiles } from "../../support/scratch.ts";

const fixture = (name: string) => readFileSync(join(import.meta.dirname, "fixtures", name));

const WITHDRAWN = ["context", "shown_at_most_bytes"];

it("opens the database of 1.1.0 with every figure, review and setting, and goes on recording in it", async () => {
  await using box = dashboardHome({ env: { TZ: "UTC" } });
  writeFiles(box.env.LAB_DATA_DIR!, { "bridge.db": gunzipSync(fixture("bridge-1.1.0.db.gz")) });
  expect(rowsOf(box, "PRAGMA user_version")).toEqual([{ user_version: 3 }]);
  const { api } = await startDashboard(box);

  const before = JSON.parse(fixture("stats-1.1.0.json").toString(), (key, value) =>
    WITHDRAWN.includes(key) ? undefined : value,
  );
  const { body: after } = await api("stats");
  expect(after).toMatchObject(before);
  expect(after.local.by_caller).toMatchObject([
    { caller: "unknown", calls: 7, errors: 1, tasks: 6, first_reply_was_last: 4 },
  ]);
  expect(after.local.no_agent_called).toBe(false);
  expect(rowsOf(box, "PRAGMA user_version")).toEqual([{ user_version: 4 }]);
  expect((await api("cap")).body.cap).toBe("Medium");
  expect((await api("settings", "PUT", {})).body.theme).toBe("dark");

  const [consensus] = rowsOf(box, "SELECT id FROM calls WHERE tool = 'second_opinion' AND kind = 'task'");
  await api("feedback", "POST", { request_id: consensus!.id, outcome: "rejected" });
  await box.cli(["ask", "lab.toml", "Which port?", "--no-model"]);
  expect((await api("stats")).body.local).toMatchObject({
    calls: 8,
    accepted: 1,
    rejected: 2,
    by_caller: [{ caller: "unknown" }, { caller: "terminal", calls: 1 }],
  });
});
