import { expect, it } from "vitest";
import { readDocx } from "../../../src/domain/documents/docx.ts";
import { seeded } from "../../support/seeded.ts";

const run = (text: string, properties = "") => `<w:r><w:rPr>${properties}</w:rPr><w:t>${text}</w:t></w:r>`;
const paragraph = (...content: string[]) => `<w:p>${content.join("")}</w:p>`;

function partsOf(body: string, others: Record<string, string> = {}) {
  const relations = Object.keys(others).map((kind) => `<Relationship Type="x/${kind}" Target="${kind}.xml"/>`);
  const files: Record<string, string> = {
    "word/document.xml": `<w:document>${body}</w:document>`,
    "word/_rels/document.xml.rels": relations.join(""),
    ...Object.fromEntries(Object.entries(others).map(([kind, xml]) => [`word/${kind}.xml`, xml])),
  };
  return readDocx((path) => (files[path] === undefined ? [] : [files[path]]));
}

const raised = '<w:vertAlign w:val="superscript"/>';
const checkBox = (value: number) =>
  `<w:r><w:fldChar><w:ffData><w:checkBox><w:default w:val="1"/><w:checked w:val="${value}"/></w:checkBox></w:ffData></w:fldChar></w:r>`;
const box = `<w:txbxContent>${paragraph(run("boxed"))}</w:txbxContent>`;

it.each([
  ["tracked changes as accepted", `<w:del>${run("30")}</w:del><w:ins>${run("45")}</w:ins>${run(" days")}`, "45 days"],
  ["struck text, however it is split", run("4", "<w:strike/>") + run("0", "<w:strike/>") + run(" 35"), "~~40~~ 35"],
  ["formatting that was taken back", run("40", '<w:strike w:val="0"/><w:rPrChange><w:strike/></w:rPrChange>'), "40"],
  ["an exponent", run("10") + run("-", raised) + run("3", raised), "10^-3"],
  ["a character of a symbol font", `${run("5 ")}<w:r><w:sym w:font="Symbol" w:char="F06D"/></w:r>${run("g")}`, "5 μg"],
  ["a field's result, not its code", `<w:r><w:instrText>PAGE</w:instrText></w:r>${run("7")}`, "7"],
  ["a text box once", `<mc:Choice>${box}</mc:Choice><mc:Fallback>${box}</mc:Fallback>`, "boxed"],
  ["the place of a formula", `${run("so")}<m:oMath><m:r><m:t>x2</m:t></m:r></m:oMath>`, "so [formula]"],
  ["which check box is ticked", `${checkBox(0)}${run(" Yes ")}${checkBox(1)}${run(" No")}`, "☐ Yes ☒ No"],
  ["no hidden text", run("draft ", "<w:vanish/>") + run("final", '<w:vanish w:val="0"/>'), "final"],
  ["an aligned tab as a space", `${run("left")}<w:r><w:ptab/></w:r>${run("right")}`, "left right"],
  ["markup as text", run("&lt;b&gt; &amp;amp;"), "<b> &amp;"],
])("reads %s", (_, content, text) => expect(partsOf(paragraph(content))).toMatchObject([{ text }]));

const cell = (text: string, properties = "") => `<w:tc><w:tcPr>${properties}</w:tcPr>${paragraph(run(text))}</w:tc>`;
const row = (cells: string, properties = "") => `<w:tr><w:trPr>${properties}</w:trPr>${cells}</w:tr>`;

it.each([
  ["a merged cell", row(cell("all", '<w:gridSpan w:val="2"/>') + cell("30")), "all | | 30"],
  ["a row that starts late", row(cell("20") + cell("30"), '<w:gridBefore w:val="1"/>'), "| 20 | 30"],
  ["a deleted row", row(cell("old") + cell("1"), "<w:del/>") + row(cell("new") + cell("2")), "new | 2"],
])("keeps a table's cells under their headers after %s", (_, rows, text) => {
  const header = row(cell("plan") + cell("net") + cell("gross"));
  expect(partsOf(`<w:tbl>${header}${rows}</w:tbl>`)).toMatchObject([{ text: `plan | net | gross\n${text}`, end: 2 }]);
});

it("knows a heading by its style's name, whatever its id", () => {
  const styles = '<w:style w:styleId="berschrift1"><w:name w:val="heading 1"/></w:style>';
  const heading = paragraph('<w:pPr><w:pStyle w:val="berschrift1"/></w:pPr>', run("Preise"));
  expect(partsOf(`${heading}<w:p/>${paragraph(run("Netto."))}`, { styles })).toMatchObject([
    { symbol: "Preise", start: 1, end: 2 },
  ]);
});

it("numbers a footnote as its mark is numbered", () => {
  const footnotes = `<w:footnote w:id="9">${paragraph("<w:r><w:footnoteRef/></w:r>", run("Net."))}</w:footnote>`;
  const body = paragraph(run("12"), '<w:r><w:footnoteReference w:id="9"/></w:r>');
  expect(partsOf(body, { footnotes })).toMatchObject([{ text: "12[1]\n[1] Net." }]);
});

it("gives small parts in order for any jumble of elements, and loses no paragraph after it", () => {
  const { pick, list } = seeded(3);
  const names = "p r t tbl tr tc b strike del br sym pStyle gridSpan footnoteRef oMath constructor".split(" ");
  const piece = () =>
    pick([`<w:${pick(names)}>`, `</w:${pick(names)}>`, `<w:${pick(names)}/>`, run("word ".repeat(90))]);
  for (let round = 0; round < 300; round++) {
    const parts = partsOf(`<w:sdt>${list(40, piece).join("")}</w:sdt>${paragraph(run("last"))}`);
    expect(parts.every(({ text, start }, at) => text.length < 1000 && start! >= (parts[at - 1]?.start ?? 1))).toBe(
      true,
    );
    expect(parts.at(-1)?.text).toContain("last");
  }
});
