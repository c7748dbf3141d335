// The fixture is the companion's state as 1.1.0 wrote it, and what that release printed for it.
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { expect, it } from "vitest";
import { companionIn } from "../../support/companion.ts";
import { scratch, writeFiles } from "../../support/scratch.ts";

const written = join(import.meta.dirname, "fixtures", "written-by-1.1.0");

it("opens the queue, the runs and every text that 1.1.0 stored, and goes on from them", async () => {
  await using box = scratch();
  const data = box.env.LAB_DATA_DIR!;
  writeFiles(data, { "bridge.db": gunzipSync(readFileSync(join(written, "bridge.db.gz"))) });
  cpSync(join(written, "reports"), join(data, "companion", "reports"), { recursive: true });
  const { status, shown } = JSON.parse(readFileSync(join(written, "printed.json"), "utf8"));
  const { json, submit } = companionIn(box);

  expect(shown.map((report) => report.status)).toEqual(["delivered", "uncertain", "cancelled", "queued"]);
  expect(await json("status")).toEqual(status);
  for (const report of shown) expect(await json("show", report.id)).toEqual(report);
  expect((await submit({ task_key: "Prüfe die Gebühr" })).id).toBe(shown[3].id);
});
