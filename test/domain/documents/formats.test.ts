import { it as property } from "@effect/vitest";
import { Schema } from "effect";
import { describe, expect, it } from "vitest";
import { selectFrom } from "../../../src/domain/documents/document-selection.ts";
import { readHtml } from "../../../src/domain/documents/html.ts";
import { readJson } from "../../../src/domain/documents/json.ts";
import { readMarkdown, readNotebook } from "../../../src/domain/documents/markdown.ts";
import { indexOf } from "../../../src/domain/documents/word-index.ts";
import { finished } from "../../../src/domain/work/work.ts";
import { filler, partsOf } from "../../support/documents.ts";

const holding = (parts: ReturnType<typeof partsOf>, text: string) => parts.find((part) => part.text.includes(text))!;
const rows = Array.from({ length: 80 }, (_, at) => [`part-${at}`, `${at * 3}`]);

describe("Markdown", () => {
  it("names a part by its headings and its own lines", () => {
    const parts = partsOf(readMarkdown, "# Guide\n\nIntro.\n\n## Install\n\nRun it.\n\nLinux\n-----\nUse apt.\n");
    expect(parts.map(({ symbol, start, end }) => [symbol, start, end])).toEqual([
      ["Guide", 1, 3],
      ["Guide > Install", 5, 7],
      ["Guide > Linux", 9, 11],
    ]);
  });

  it("finds no heading in code or front matter", () => {
    const parts = partsOf(readMarkdown, "---\ntitle: x\n---\n# Real\n```sh\n# comment\n```\nafter\n");
    expect(holding(parts, "after").symbol).toBe("Real");
    expect(parts.flatMap(({ headings }) => headings)).toHaveLength(1);
  });

  it("takes an opening rule with no key after it for a rule", () => {
    expect(holding(partsOf(readMarkdown, "---\n# Guide\n## Refunds\nNine days."), "Nine").symbol).toBe(
      "Guide > Refunds",
    );
  });

  it("gives a late row its table's columns", () => {
    const table = ["| Name | Price |", "|---|--:|", ...rows.map((row) => `| ${row.join(" | ")} |`)];
    const parts = partsOf(readMarkdown, [...table, "", ...filler(1)].join("\n"));
    expect(holding(parts, "part-70").note).toBe("columns: | Name | Price |");
    expect(parts.at(-1)?.note).toBeUndefined();
  });
});

describe("HTML", () => {
  it("gives what a browser shows, at the file's lines", () => {
    const html = `<style>p { color: red }</style><script>\nlet hidden = "<p>";\n</script>\n<h1>Caf&eacute;</h1>\n<p>Open <i>every</i>\n  day<br>but one<h2>Code</h2><pre>a\n  b</pre>`;
    expect(partsOf(readHtml, html)).toMatchObject([
      { text: "Café\nOpen every day\nbut one", start: 4, end: 6, symbol: "Café" },
      { text: "Code\na\n  b", start: 6, end: 7, symbol: "Café > Code" },
    ]);
  });

  it("keeps a row on one line, with its table's columns", () => {
    const body = rows.map(([name, price]) => `<tr><td><p>${name}</p>\n<td>${price}`).join("\n");
    const part = holding(partsOf(readHtml, `<table><tr><th>Name<th>Price\n${body}</table>`), "part-70 | 210");
    expect(part.note).toBe("columns: Name | Price");
  });

  it.each([
    ["10<sup>3</sup> or 10<sup><i>-6</i></sup>, 101<sub>2</sub>", "10^3 or 10^-6, 101_2"],
    ["the 1<sup>st</sup> m<sup>2</sup> of H<sub>2</sub>O", "the 1st m2 of H2O"],
    ["The dose is <math><mfrac><mn>1</mn><mn>2</mn></mfrac></math> tablet.", "The dose is 1/2 tablet."],
    [
      "<math><mn>1</mn><mfrac><mrow><mi>a</mi><mo>+</mo><mn>1</mn></mrow><msqrt><mn>2</mn></msqrt></mfrac></math>",
      "1 (a+1)/√(2)",
    ],
    ["<math><semantics><msup><mn>10</mn><mn>3</mn></msup><annotation>tex</annotation></semantics></math>", "10^3"],
    ['Smoker: <input type="checkbox"> Yes <input type="checkbox" checked> No', "Smoker: ☐ Yes ☒ No"],
    ['Name <input value="Ann"><input type="password" value="x"><input type="hidden" value="y">', "Name [Ann]"],
    [
      '<table><tr><th>Plan<th>Monthly<th>Yearly<tr><td>Basic<td rowspan="2">10<td>100<tr><td>Team<td>90</table>',
      "Plan | Monthly | Yearly\nBasic | 10 | 100\nTeam | 10 | 90",
    ],
    ['<table><tr><td colspan="2">a<td rowspan="2">b<tr><td>c<tr><td>d<td>e</table>', "a | | b\nc | | b\nd | e"],
    ["<sup>1</sup>250 units", "1 250 units"],
    ["Now <del>4<b>0</b></del><ins>50</ins>", "Now ~~40~~50"],
    ["<s><p>One<p>Two</p></s><p>Three", "~~One~~\n~~Two~~\nThree"],
  ])("does not change the meaning of %s", (html, text) => {
    expect(partsOf(readHtml, html)).toMatchObject([{ text }]);
  });

  it("takes a short bold paragraph for a heading", () => {
    const parts = partsOf(readHtml, "<p>Before.</p><p><b>Refunds</b></p><p>Within <b>ten</b> days.</p>");
    expect(holding(parts, "ten").symbol).toBe("Refunds");
  });

  it("reads on through tags that are never closed", () => {
    const parts = partsOf(readHtml, `${"<div><b>x ".repeat(5000)}<script>hidden</script>the end`);
    expect(parts.at(-1)?.text).toMatch(/the end$/);
    expect(holding(parts, "hidden")).toBeUndefined();
  });
});

describe("JSON", () => {
  const users = Array.from({ length: 60 }, (_, id) => ({
    id,
    name: `user-${id}`,
    bio: filler(id, 4),
    'odd "key"': { a: [1, 2] },
  }));

  it.each([0, 2])("keeps a record whole and names its path (indent %i)", (indent) => {
    const part = holding(partsOf(readJson, JSON.stringify({ version: 1, users }, null, indent)), '"user-41"');
    expect(part.symbol).toBe("$.users[41]");
    expect(JSON.parse(part.text.replace(/^…|,…?$/g, ""))).toEqual(users[41]);
  });

  it("names a run of short values by its range", () => {
    const parts = partsOf(readJson, JSON.stringify({ "a b": Array.from({ length: 900 }, (_, at) => at) }));
    const values = parts[1]!.text.match(/\d+/g)!;
    expect(parts[1]!.symbol).toBe(`$["a b"][${values[0]}..${values.at(-1)}]`);
  });

  it.each(["Zürich", "refund"])("is searched for %s as it reads without its escapes", (task) => {
    const file = JSON.stringify({ users, note: "CITY\nrefund" }).replace("CITY", "Z\\u00fcrich");
    const index = finished(indexOf(partsOf(readJson, file)));
    const { passages } = finished(selectFrom(index, undefined, { task, terms: [], limit: 40, budget: 2600 }));
    expect(passages[0]?.text).toContain("Z\\u00fcrich\\nrefund");
  });

  it("loses one line, not the file, to a missing quote", () => {
    const broken = JSON.stringify({ users }, null, 1).replace('"user-3"', '"user-3').slice(0, -40);
    expect(holding(partsOf(readJson, broken), '"user-41"').symbol).toMatch(/^\$\.users\[41/);
  });
});

describe("a notebook", () => {
  const image = {
    output_type: "display_data",
    data: { "image/png": "QUJD".repeat(50_000), "text/plain": ["<Figure>"] },
  };
  const error = { output_type: "error", ename: "KeyError", traceback: ["\u001b[31mKeyError\u001b[0m: 'age'"] };
  const cells = [
    { cell_type: "markdown", source: ["# Training\n", 'We fit a "tree".'] },
    { cell_type: "code", outputs: [image, error], source: "# not a heading\nfit(data)" },
  ];

  it.each([0, 1])("gives cells and text output, and no image (indent %i)", (indent) => {
    const file = JSON.stringify({ cells, metadata: { kernel: "python" } }, null, indent);
    const parts = partsOf(readNotebook, file);
    expect(parts.map(({ symbol, text }) => [symbol, text])).toEqual([
      ["Training > cell 1", '# Training\nWe fit a "tree".'],
      ["Training > cell 2 output", "<Figure>\nKeyError\nKeyError: 'age'"],
      ["Training > cell 2", "# not a heading\nfit(data)"],
    ]);
    expect(file.split("\n")[parts[2]!.start! - 1]).toContain("fit(data)");
  });
});

const FRAGMENTS = [
  "\n",
  "\n\n",
  "\r\n",
  " ",
  "# ",
  "---",
  "```",
  "|",
  "{",
  "}",
  "[",
  "]",
  ",",
  ":",
  '"',
  "\\",
  '"cells"',
  '"source"',
  "<p>",
  "</p>",
  "<tr>",
  "<td>",
  "<td rowspan=3 colspan=2>",
  "<table>",
  "<math><mfrac>",
  "<pre>",
  "<h1>",
  "<!--",
  "&amp;",
  "😀",
  "word",
  "12",
  "long ".repeat(60),
  "😀".repeat(400),
] as const;
const Soup = Schema.Array(Schema.Array(Schema.Literals(FRAGMENTS)).check(Schema.isMinLength(5)));
const visible = (text: string) => text.replace(/[\s…]/g, "");
const options = { arbitrary: { runs: 300, seed: 7 } };

property.prop(
  "Markdown and JSON are quoted whole, once, and from the stated lines",
  [Soup],
  ([soup]) => {
    const text = soup.flat().join("");
    const lines = text.split(/\r?\n/);
    for (const read of [readMarkdown, readJson]) {
      const parts = partsOf(read, text);
      expect(visible(parts.map((part) => part.text).join(""))).toBe(visible(text));
      for (const part of parts) {
        expect(lines.slice(part.start! - 1, part.end).join("\n")).toContain(part.text.replace(/^…|…$/g, ""));
      }
    }
  },
  options,
);

property.prop(
  "any text gives small, well-formed parts within the file",
  [Soup],
  ([soup]) => {
    const text = soup.flat().join("");
    for (const read of [readMarkdown, readJson, readHtml, readNotebook]) {
      for (const part of partsOf(read, text)) {
        expect(part.text.isWellFormed() && part.text.length < 1000).toBe(true);
        expect(part.start! >= 1 && part.start! <= part.end! && part.end! <= text.split("\n").length).toBe(true);
      }
    }
  },
  options,
);

// Work that grew with the square of these would outlast the test's time limit many times over.
it.each([" ", "\n", "# a\n", "a\n", "[", '"\\', "1 ", "<b>", "</i>", "<td>", "|-", "a,", "page 1, "])(
  "reads and searches a long run of %j",
  (unit) => {
    const text = `x${unit.repeat(200_000 / unit.length)}`;
    for (const read of [readMarkdown, readJson, readHtml, readNotebook]) {
      const index = finished(indexOf(partsOf(read, text)));
      const { passages } = finished(
        selectFrom(index, undefined, { task: text, terms: [text], limit: 40, budget: 2600 }),
      );
      expect(passages.length).toBeLessThanOrEqual(40);
    }
  },
);

it("hands on a paragraph of one endless line before it ends", () => {
  let parts = 0;
  const { step } = readHtml(() => parts++);
  for (let piece = 0; piece < 20; piece++) step("hay ".repeat(16_000), 1);
  expect(parts).toBeGreaterThan(0);
});

it("keeps the end of a notebook's very long output", () => {
  const file = JSON.stringify({ cells: [{ outputs: [{ text: `${`${"hay ".repeat(150)}\n`.repeat(7000)}needle` }] }] });
  expect(partsOf(readNotebook, file).at(-1)?.text).toContain("needle");
});
