import { expect, it } from "vitest";
import { bridge } from "../../support/bridge.ts";
import { seeded } from "../../support/seeded.ts";

const EXTENSIONS = "txt log diff py ts md html json csv jsonl ipynb pdf docx xlsx gz".split(" ");
/** The formats whose quotes are the file's own lines, with nothing cleaned, joined or extracted. */
const VERBATIM = new Set(["txt", "py", "ts", "md", "gz"]);

const FRAGMENTS = [
  ["\n", "\n", "\n", "\n\n", " ", " ", "    ", "\t", ",", ";", '"', "'", "\\", "{", "}", "[", "]", "(", ")", ":"],
  ["cart", "total", "cartTotal", "12", "3.5", "2024-01-02", "é", "日本語", "😀", "word ".repeat(200)],
  ["def cart(items):\n", "function total() {\n", "class Cart", "# Cart\n", "```\n", "<p>", "</p>", "<h1>", "<!--"],
  [
    "diff --git a/x b/x\n",
    "--- a/x\n",
    "+++ b/x\n",
    "@@ -1,2 +1,2 @@\n",
    "\n+",
    "\n-",
    "FAILED ",
    "Error: ",
    "1 passed",
  ],
].flat();

it("any file under any name gives whole JSON within the cap, and quotes that are where it says", async () => {
  const { pick, list } = seeded(9);
  const files = Object.fromEntries(
    Array.from({ length: 150 }, (_, at) => [
      `${at}.${EXTENSIONS[at % EXTENSIONS.length]}`,
      list(pick([5, 100, 1500]), () => pick(FRAGMENTS)).join(""),
    ]),
  );
  await using lab = await bridge({ files });
  let checked = 0;

  for (const [path, content] of Object.entries(files)) {
    const tool = pick(["summarize_context", "analyze_code"]);
    const first = await lab.raw(tool, { task: pick(["cart total", "summarize", "日本語"]), file_paths: [path] });
    const request_id = JSON.parse(first)._meta?.request_id;
    for (const text of [first, ...(request_id ? [await lab.raw("expand", { request_id })] : [])]) {
      const { reason = "", evidence = [] } = JSON.parse(text);
      expect(Buffer.byteLength(text), path).toBeLessThanOrEqual(3000);
      expect(reason, path).not.toContain("A fault in");
      if (!VERBATIM.has(path.split(".")[1])) continue;
      for (const { start, end, text: quote = "" } of evidence) {
        const lines = content
          .split("\n")
          .slice(start - 1, end)
          .join("\n");
        for (const piece of quote.split("…")) expect(lines, `${path}:${start}-${end}`).toContain(piece.trim());
        checked++;
      }
    }
  }
  expect(checked).toBeGreaterThan(100);
}, 180_000);
