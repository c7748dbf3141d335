import { expect, it } from "vitest";
import { outlineOf } from "../../../src/domain/documents/json-records.ts";
import { readOdp, readOdt } from "../../../src/domain/documents/open-document.ts";
import { readPptx } from "../../../src/domain/documents/pptx.ts";
import { seeded } from "../../support/seeded.ts";

const NAMES = "p h t v r tbl tr tc ser pt val cat page notes table table-row table-cell annotation date span".split(
  " ",
);
const ATTRIBUTES = ["", ' idx="-4"', ' idx="1e99"', ' table:number-columns-repeated="1e9"', ' text:outline-level="x"'];

it("reads any soup of slide and OpenDocument elements into a little text", () => {
  const { pick, list } = seeded(3);
  for (let round = 0; round < 150; round++) {
    const soup = list(60, () =>
      pick([`<${pick(NAMES)}${pick(ATTRIBUTES)}>`, `</${pick(NAMES)}>`, "word", "&lt;td"]),
    ).join("");
    const files: Record<string, string> = {
      "content.xml": `<body><page>${soup}</page></body>`,
      "ppt/presentation.xml": '<sldIdLst><sldId r:id="a"/></sldIdLst>',
      "ppt/_rels/presentation.xml.rels": '<Relationship Id="a" Type="x/slide" Target="s.xml"/>',
      "ppt/_rels/s.xml.rels": '<Relationship Type="x/chart" Target="s.xml"/>',
      "ppt/s.xml": soup,
    };
    for (const read of [readPptx, readOdt, readOdp]) {
      const text = read((path) => (files[path] ? [files[path]] : []))
        .map((part) => part.text)
        .join("");
      expect(text.length).toBeLessThan(100_000);
      expect(text).not.toContain("undefined");
    }
  }
});

it.each(['{"a": [1, }', "[".repeat(100_000), "7"])(
  "finds no records in JSON that is broken, too deep or a scalar",
  (text) => {
    expect(outlineOf(text)).toBeUndefined();
  },
);
