import { readdirSync, readFileSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { evictions } from "../../../src/domain/cache-folder.ts";
import { bridge, paragraphs } from "../../support/bridge.ts";
import { configOf, LADDER } from "../../support/config.ts";

const ask = { task: "Which item is n3x?", file_paths: ["a.txt"] };
const files = { "a.txt": paragraphs(200) };
const cacheOf = async (lab, args = ask) => (await lab.call("summarize_context", args))._meta.cache;

it("answers the same question of the same content once, across processes and with the backend down", async () => {
  await using lab = await bridge({ files });
  expect(await cacheOf(lab)).toBe("miss");
  utimesSync(join(lab.box.project, "a.txt"), 1, 1);
  expect(await cacheOf(lab)).toBe("hit");
  expect(await cacheOf(lab, { ...ask, terms: ["words"] })).toBe("miss");
  await lab.close();
  await lab.backend.close();
  expect(await cacheOf(await lab.box.connect())).toBe("hit");
});

it("never serves a changed file, other weights, a rejected answer or a failure", async () => {
  let said = "not JSON";
  await using lab = await bridge({ files, script: () => said });
  await cacheOf(lab);
  said = {};
  expect(await cacheOf(lab)).toBe("miss");
  lab.box.write({ "a.txt": files["a.txt"].replace("n150x", "n150y") });
  expect(await cacheOf(lab)).toBe("miss");
  lab.backend.state.tags[0].digest = "pulled-again";
  expect(await cacheOf(lab)).toBe("miss");
  const { _meta } = await lab.call("summarize_context", ask);
  expect(_meta.cache).toBe("hit");
  await lab.call("triage_task", { feedback: [{ request_id: _meta.request_id, outcome: "rejected" }] });
  expect([await cacheOf(lab), await cacheOf(lab)]).toEqual(["miss", "hit"]);
});

it("takes an entry of the wrong shape for a miss", async () => {
  await using lab = await bridge({ files });
  const { _meta } = await lab.call("summarize_context", ask);
  await lab.close();
  for (const shelf of ["answers", "replies"]) {
    const folder = join(lab.box.env.LAB_CACHE_DIR, shelf);
    for (const name of readdirSync(folder)) {
      const entry = JSON.parse(readFileSync(join(folder, name), "utf8"));
      writeFileSync(join(folder, name), JSON.stringify({ ...entry, answer: { cites: 7 }, rest: { passages: [null] } }));
    }
  }
  const next = await lab.box.connect();
  expect(await cacheOf(next)).toBe("miss");
  const unknown = await next.call("expand", { request_id: "nosuch" });
  expect((await next.call("expand", { request_id: _meta.request_id })).reason).toBe(
    unknown.reason.replace("nosuch", _meta.request_id),
  );
});

it("sends the follow-up of a hit to a stronger model", async () => {
  await using lab = await bridge({ files, config: LADDER, models: ["weak", "middle"] });
  await cacheOf(lab);
  const { _meta } = await lab.call("summarize_context", ask);
  await lab.call("summarize_context", { ...ask, routing: { previous_request_id: _meta.request_id } });
  expect(lab.backend.chats.map(({ model }) => model)).toEqual(["weak", "middle"]);
});

it("keeps entries private, takes a damaged one for a miss, and clears only its own", async () => {
  await using lab = await bridge({ files });
  await cacheOf(lab);
  await lab.close();
  const folder = lab.box.env.LAB_CACHE_DIR;
  const entry = join(folder, "answers", readdirSync(join(folder, "answers"))[0]);
  if (process.platform !== "win32") expect([statSync(folder).mode & 0o77, statSync(entry).mode & 0o77]).toEqual([0, 0]);
  writeFileSync(entry, '{"answer": ');
  writeFileSync(join(folder, "notes.txt"), "the user's own");
  const server = await lab.box.connect();
  expect(await cacheOf(server)).toBe("miss");
  await server.close();
  expect(JSON.parse((await lab.box.cli(["cache", "clear", "--json"])).stdout)).toMatchObject({
    removed: 1,
    entries: 0,
    misses: 2,
  });
  expect(readdirSync(folder)).toContain("notes.txt");
});

it("leaves the user's files alone when cache_dir is a folder of theirs", async () => {
  await using lab = await bridge({
    files: { "mine/documents/thesis.docx": "years of work" },
    env: { LAB_CACHE_DIR: "mine" },
  });
  await lab.box.cli(["cache", "clear"]);
  await lab.box.cli(["setup", "--undo", "--purge", "--yes"], { env: { PATH: "" } });
  expect(readdirSync(join(lab.box.project, "mine", "documents"))).toEqual(["thesis.docx"]);
});

it("evicts the expired, then the never reused, then the oldest, and never the persistent", () => {
  const day = 86_400_000;
  const file = (path, days, reused, shelf = "answers") => ({
    path,
    shelf,
    reused,
    bytes: 2 ** 28,
    usedAt: (100 - days) * day,
  });
  const all = [
    file("kept", 99, false, "kept"),
    file("expired", 31, true),
    file("old", 9, true),
    file("new", 1, true),
    file("unused", 0, false),
  ];
  const gone = (rules) => evictions(all, configOf({ cache: rules }).cache, 100 * day).map(({ path }) => path);
  expect(gone({ max_size_gb: 2 })).toEqual(["expired"]);
  expect(gone({ max_size_gb: 1, target_usage_percent: 50 })).toEqual(["expired", "unused", "old"]);
});
