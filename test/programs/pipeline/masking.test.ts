import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, it } from "vitest";
import { bridge } from "../../support/bridge.ts";
import { secretMakers, shows } from "../../support/credentials.ts";
import { docxOf } from "../../support/documents.ts";

const { text } = secretMakers("routes");
const [inEnv, inCell, inYaml, inManifest, inDocument] = [text(14), text(14), text(16), text(24), text(16)];
const repeated = (count, line) => Array.from({ length: count }, (_, at) => `${line(at)}\n`).join("");

// In each, the line that gives the secret away is too far above it to be quoted with it.
const removal =
  "diff --git a/.env b/.env\ndeleted file mode 100644\n--- a/.env\n+++ /dev/null\n@@ -1,301 +0,0 @@\n" +
  `${repeated(300, (at) => `-OPTION_${at}=value number ${at}`)}-ZEBRA_ERROR=${inEnv}\n`;
const users = `name,password,role\n${repeated(300, (at) => `user${at},word${at},member`)}zebra,${inCell},admin\n`;
const manifest = `apiVersion: v1\ndata:\n${repeated(300, (at) => `  entry${at}: dmFsdWU=`)}  zebra: ${inManifest}\nkind: Secret\n`;
const compose = `services:\n  zebra:\n    environment:\n      DB_PASSWORD: ${inYaml}\n`;
const newRow = `diff --git a/users.csv b/users.csv\n--- a/users.csv\n+++ b/users.csv\n@@ -301,1 +301,2 @@\n user299,word299,member\n+zebra,${inCell},admin\n`;

const server = await bridge({
  files: {
    "removal.patch": removal,
    "ci.log": removal,
    "users.csv": users,
    "app.yaml": manifest,
    "compose.yml": compose,
    "handover.docx": docxOf([`The zebra server has DB_PASSWORD=${inDocument} for now.`]),
  },
});
afterAll(() => server[Symbol.asyncDispose]());

const leaks = (shown) => [inEnv, inCell, inYaml, inManifest, inDocument].filter((secret) => shows(shown, secret));
const summaryOf = (path) => ["summarize_context", { task: "zebra", file_paths: [path] }];

it.each([
  ["find_relevant_context", { task: "zebra" }, "zebra"],
  [...summaryOf("removal.patch"), ".env"],
  [...summaryOf("ci.log"), "[secret]"],
  [...summaryOf("users.csv"), "zebra"],
  [...summaryOf("app.yaml"), "zebra: [secret]"],
  [...summaryOf("compose.yml"), "DB_PASSWORD: [secret]"],
  [...summaryOf("handover.docx"), "DB_PASSWORD=[secret]"],
  ["summarize_context", { task: "zebra", text: removal }, ""],
  ["summarize_context", { task: "zebra", files: [{ path: "users.csv", content: users }] }, "zebra"],
  ["analyze_test_output", { output: removal }, ""],
  ["review_diff", { diff: removal }, ".env"],
  ["review_diff", { diff: newRow }, "zebra,[secret],admin"],
])("%s shows no secret to the agent or the model, nor does expand (%#)", async (tool, args, expected) => {
  const reply = await server.raw(tool, args);
  expect(reply).toContain(expected);
  const { request_id } = JSON.parse(reply)._meta;
  const more = await server.raw("expand", { request_id, query: "zebra" });
  const lines = await server.raw("expand", { request_id, ranges: ["users.csv:302", "app.yaml:303", "ci.log:306"] });
  expect(more).not.toContain("has changed");
  expect(lines).toContain("zebra: [secret]");
  expect(leaks(reply + more + lines + JSON.stringify(server.backend.chats)), reply + more + lines).toEqual([]);
});

it("keeps no secret on disk, and `cache clear` removes the output of runs", async () => {
  const { box } = server;
  await server.close();
  const filesIn = (folder) =>
    readdirSync(folder, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) => join(entry.parentPath, entry.name));
  const stored = [box.env.LAB_CACHE_DIR, box.env.LAB_DATA_DIR].flatMap(filesIn);
  expect(stored.length).toBeGreaterThan(10);
  expect(stored.filter((file) => leaks(readFileSync(file, "latin1")).length > 0)).toEqual([]);

  const saved = () => filesIn(box.env.TMPDIR).filter((file) => file.includes("localagentbridge-runs"));
  const { stdout } = await box.cli([
    "run",
    "--",
    "node",
    "-e",
    "console.log(fs.readFileSync('ci.log', 'utf8')); process.exitCode = 1",
  ]);
  expect(leaks(stdout)).toEqual([]);
  expect(saved()).not.toEqual([]);
  await box.cli(["cache", "clear"]);
  expect(saved()).toEqual([]);
});
