import { readFileSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { bridgeWithDashboard, PATIENTLY } from "../../support/dashboard.ts";
import { scriptedBackend } from "../../support/scripted-backend.ts";

test("a running server and the dashboard follow the config, and work that was begun is finished", async () => {
  await using rig = await bridgeWithDashboard({ top: "wait_seconds = 1" });
  await using moved = await scriptedBackend({ models: ["big"] });
  const updates = await rig.dashboard.updates();
  const file = rig.box.env.LAB_CONFIG!;
  const original = readFileSync(file, "utf8");

  rig.model.held = true;
  const pending = await rig.ask("analyze_code", { use_model: true });
  expect(pending.status).toBe("pending");

  writeFileSync(
    file,
    `endpoint = "${moved.url}"\n${original.replace('default_cap = "Light"', 'default_cap = "Large"')}`,
  );
  expect((await rig.ask("analyze_code", { use_model: true }))._routing.cap).toBe("Large");
  await expect.poll(() => moved.chats.map(({ model }) => model), PATIENTLY).toEqual(["big"]);
  await expect.poll(() => updates.at(-1)?.cap, PATIENTLY).toBe("Large");
  expect((await rig.dashboard.api("models")).body.models).toMatchObject([{ installed: false }, { installed: true }]);

  rig.model.held = false;
  const stateOfPending = () => updates.at(-1)?.calls.find(({ id }) => id === pending._meta.request_id)?.state;
  await expect.poll(stateOfPending, PATIENTLY).toBe("ok");
  expect(rig.backend.state.aborted).toBe(0);

  writeFileSync(file, `no_such_key = 1\n${original}`);
  expect(await rig.ask()).toMatchObject({ status: "error", reason: expect.stringContaining("no_such_key") });
  await expect.poll(() => updates.at(-1)?.config.problem, PATIENTLY).toContain("no_such_key");
  expect(updates.at(-1)?.cap).toBe("Large");

  writeFileSync(file, original);
  expect((await rig.ask())._routing.cap).toBe("Light");
  await expect.poll(() => updates.at(-1), PATIENTLY).toMatchObject({ cap: "Light", config: { problem: null } });
  expect(updates.at(-1)?.config.flag).toContain("lab.toml");
});
