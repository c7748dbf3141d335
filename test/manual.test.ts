import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, globSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { parseEnv } from "node:util";
import { parse } from "smol-toml";
import { expect, it } from "vitest";
import { environmentVariables } from "../src/domain/config/environment.ts";
import { resolveLocalWorkerConfig } from "../src/domain/local-worker/settings.ts";
import { configOf } from "./support/config.ts";
import { repository, scratch } from "./support/scratch.ts";

const read = (path: string) => readFileSync(join(repository, path), "utf8");
const node = (...args: string[]) => spawnSync(process.execPath, args, { cwd: repository, encoding: "utf8" });

it("has references that match the schemas", () =>
  expect(node("build/manual.ts", "--check")).toMatchObject({ status: 0, stderr: "" }));

it("has example files that hold the defaults", () => {
  expect(configOf(parse(read("config.example.toml")))).toEqual(configOf());
  const env = parseEnv(read(".env.example"));
  expect(environmentVariables).toEqual(expect.arrayContaining(Object.keys(env)));
  expect({ ...configOf({}, env, resolveLocalWorkerConfig), allow_remote: false }).toEqual(
    configOf({}, {}, resolveLocalWorkerConfig),
  );
});

it("links only to files and headings that exist", () => {
  const anchors = (page: string) =>
    [...read(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
  for (const page of globSync(["*.md", "docs/*.md", "examples/*.md"], { cwd: repository })) {
    for (const [link, file, anchor] of read(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)) {
      const target = file ? join(dirname(page), file) : page;
      expect(
        existsSync(join(repository, target)) && (!anchor || anchors(target).includes(anchor)),
        `${page}: ${link}`,
      ).toBe(true);
    }
  }
});

it("shows a library example that type-checks against the package and runs", async () => {
  const example = "examples/own-backend.ts";
  expect(read("docs/architecture.md")).toContain(read(example));
  const strictly = [
    "--ignoreConfig",
    "--noEmit",
    "--strict",
    "--skipLibCheck",
    "--module",
    "nodenext",
    "--types",
    "node",
  ];
  expect(node("node_modules/typescript/bin/tsc", ...strictly, example)).toMatchObject({ status: 0, stdout: "" });
  await using box = scratch();
  const output = execFileSync(process.execPath, [join(repository, example)], {
    cwd: box.project,
    env: box.env,
    encoding: "utf8",
  });
  expect(JSON.parse(output)).toMatchObject({ status: "ok", answer: "The door is green." });
});
