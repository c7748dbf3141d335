import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { finder } from "../../support/discovery.ts";
import { repositoryWith } from "../../support/git.ts";
import { scratch, writeFiles } from "../../support/scratch.ts";

const CODE = "def wombat(): pass\n";

it.skipIf(process.platform === "win32")("honours core.excludesFile, through linked dotfiles", async () => {
  await using box = repositoryWith({ "a.py": CODE, "tracked.private.py": CODE });
  box.write({ "notes.private.py": CODE });
  writeFiles(box.home, {
    "dotfiles/config": "[core]\n\texcludesFile = ~/.gitignore_global ; mine\n",
    "dotfiles/ignore": "*.private.py\n",
  });
  symlinkSync("dotfiles/config", join(box.home, ".gitconfig"));
  symlinkSync("dotfiles/ignore", join(box.home, ".gitignore_global"));
  const { paths } = await finder(box);
  expect((await paths("wombat")).sort()).toEqual(["a.py", "tracked.private.py"]);
});

it.runIf(process.platform === "linux")("counts what it cannot open because its name is not UTF-8", async () => {
  await using box = scratch({ files: { "a.py": CODE } });
  const latin1 = (name: string) => Buffer.from(join(box.project, name), "latin1");
  writeFileSync(latin1("é.py"), CODE);
  mkdirSync(latin1("été"));
  const { find } = await finder(box);
  expect(await find("wombat")).toMatchObject({
    searched: { files: 1, skipped: 1 },
    uncertainties: [expect.stringMatching(/files? could not/), expect.stringMatching(/folders? could not/)],
  });
});

it("searches a notebook or a source file that embeds an image", async () => {
  const image = "iVBORw0KGgo+".repeat(20_000);
  const notebook = JSON.stringify(
    { cells: [{ source: [CODE], outputs: [{ data: { "image/png": image } }] }] },
    null,
    1,
  );
  await using box = scratch({ files: { "a.ipynb": notebook, "b.py": `LOGO = "${image}"\n\n${CODE}` } });
  expect(await (await finder(box)).paths("wombat")).toEqual(["b.py", "a.ipynb"]);
});

it("makes no passage of a form feed", async () => {
  await using box = scratch({ files: { "a.py": `${CODE}\f\ndef other(): pass\n` } });
  const { call } = await finder(box);
  const { evidence } = await call("analyze_code", { file_paths: ["a.py"], use_model: false });
  expect(evidence.map(({ text }: { text: string }) => text)).not.toContain("\f");
});
