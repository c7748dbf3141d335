import { expect, it } from "vitest";
import { crowd } from "./support/crowd.ts";

it("eight servers, a collector and a dashboard share a new data directory, and every call is recorded once", async () => {
  await using all = await crowd(8);
  await all.work(40);
  expect(await all.audit()).toEqual({
    calls: 320,
    failed: 0,
    lost: 0,
    doubled: 0,
    counted: 320,
    attempts: 160,
    integrity: "ok",
  });
}, 180_000);

it("servers killed at any moment cost the others nothing", async () => {
  await using all = await crowd(2);
  await Promise.all([all.work(100), all.killOne(1), all.killOne(2000), all.killOne(999_999)]);
  expect(await all.audit()).toMatchObject({ calls: 200, failed: 0, lost: 0, doubled: 0, integrity: "ok" });
}, 180_000);
