import { expect, it } from "vitest";
import { fitReply } from "../../../src/domain/reply/fit.ts";
import { jsonText } from "../../../src/domain/reply/writing.ts";
import { jsonBytes } from "../../../src/domain/reply/passage.ts";
import { seeded } from "../../support/seeded.ts";

const json = (maxBytes: number) => ({ format: "json", maxBytes, mostBytes: 30_000 });
const meta = {
  request_id: "00000000-0000-0000-0000-000000000000",
  input_bytes: 123_456_789,
  cache: "miss",
  model_saw: "12 of 22400 passages",
};
const attempt = { model: "qwen3:14b-q4_K_M", status: "low_confidence" };

function randomDraft(random: ReturnType<typeof seeded>) {
  const text = (most: number) =>
    random.list(most, () => random.pick(["word ", "😀", '"', "\\", "\n", "é", "\u0001", "日本語"])).join("");
  const passages = random.list(30, (at) => {
    const quote = text(random.pick([10, 200, 3000]));
    return {
      path: `f${at}/${text(random.pick([3, 40]))}`,
      start: at + 1,
      end: at + 9,
      text: quote,
      score: random.int(3),
      focus: random.int(quote.length),
    };
  });
  const findings =
    passages.length === 0 ? [] : random.list(12, () => ({ claim: text(80), cites: [random.pick(passages)] }));
  return {
    status: random.pick(["ok", "handoff", "pending", "unavailable"]),
    reason: text(100),
    answer: random.chance(0.7)
      ? { text: text(400), findings, suggestions: [text(90)], confidence: "high", seen: 1 }
      : undefined,
    passages,
    beyond: random.int(100_000),
    notes: random.list(8, () => text(120)),
    facts: random.chance(0.5)
      ? { table: { rows: 5, columns: random.list(200, () => ({ name: text(random.pick([5, 900])) })) } }
      : {},
    layout: { quoted: 1 + random.int(5), located: 1 + random.int(10) },
    meta,
    routing: { cap: "Maximum", handoff_to_codex: true, reason: text(100), attempts: random.list(3, () => attempt) },
  };
}

it("row 22: any draft gives whole, well-formed JSON within the cap, whose quotes are the source's", () => {
  const random = seeded(1);
  for (let round = 0; round < 600; round++) {
    const [draft, cap] = [randomDraft(random), random.pick([800, 1200, 3000, 3000, 9000])];
    const text = jsonText(fitReply(draft, json(cap)).body);
    expect(Buffer.byteLength(text)).toBeLessThanOrEqual(cap);
    expect(text).not.toMatch(/\\ud[89a-f]/);

    const { evidence = [], findings = [], omitted = {}, table } = JSON.parse(text);
    for (const entry of evidence) {
      const source = draft.passages.find(({ start }) => start === entry.start)!.text;
      for (const piece of (entry.text ?? "").split(/\n?…\n?/)) expect(source).toContain(piece);
      if (entry.text !== undefined && entry.text !== source) expect(entry.text).toContain("…");
    }
    for (const finding of findings) expect(finding.evidence.map((at) => evidence[at])).not.toContain(undefined);
    expect(evidence.length + (omitted.passages ?? 0)).toBe(draft.passages.length + draft.beyond);
    expect(findings.length + (omitted.findings ?? 0)).toBe(draft.answer?.findings.length ?? 0);
    if (table) expect((table.columns?.length ?? 0) + (omitted.columns ?? 0)).toBe(draft.facts.table.columns.length);
  }
});

const lines = (name: string) => Array.from({ length: 20 }, (_, at) => `${name} line ${at} of some length`).join("\n");
const passages = Array.from({ length: 12 }, (_, at) => ({
  path: `src/file${at}.ts`,
  start: 1,
  end: 20,
  text: lines(`p${at}`),
  score: 12 - at,
}));
const draft = {
  status: "ok",
  passages,
  beyond: 0,
  meta,
  routing: { cap: "Medium", handoff_to_codex: false, attempts: [attempt] },
};

it("keeps bookkeeping under 400 bytes and the model's prose under 900", () => {
  const findings = passages.map((passage) => ({ claim: "c".repeat(200), cites: [passage] }));
  const answer = { text: "a".repeat(2000), findings, suggestions: ["s".repeat(200)], confidence: "medium", seen: 12 };
  const {
    answer: text,
    findings: kept,
    suggestions,
    evidence,
    ...bookkeeping
  } = fitReply({ ...draft, answer }, json(3000)).body;
  expect(jsonBytes(bookkeeping)).toBeLessThanOrEqual(400);
  expect(jsonBytes({ answer: text, findings: kept, suggestions })).toBeLessThanOrEqual(900);
  expect(jsonBytes(evidence)).toBeGreaterThan(1500);
});

it("begins a long paragraph rather than quote its heading alone", () => {
  const passage = { text: `Heading\n${"A long paragraph. ".repeat(400)}`, score: 1 };
  expect(fitReply({ ...draft, passages: [passage] }, json(3000)).body.evidence[0].text).toMatch(
    /^Heading\n(A long paragraph\. ){100}.*…$/,
  );
});

it("quotes the best few and names the rest", () => {
  const { evidence } = fitReply({ ...draft, layout: { quoted: 3, located: 10 } }, json(3000)).body;
  expect(evidence.map(({ path }) => path)).toEqual(passages.slice(0, 10).map(({ path }) => path));
  expect(evidence.slice(0, 3).every(({ text }) => text)).toBe(true);
  expect(evidence.at(-1).text).toBeUndefined();
});

it("finds room for what the model cites, and keeps the code's order", () => {
  const answer = { findings: [{ claim: "It is the last.", cites: [passages[11]] }], confidence: "medium", seen: 12 };
  const { evidence, findings } = fitReply({ ...draft, answer }, json(3000)).body;
  expect(evidence[0].path).toBe("src/file0.ts");
  expect(evidence[findings[0].evidence[0]]).toMatchObject({ path: "src/file11.ts", text: lines("p11") });
});

it("quotes a passage that is listed again, further down, with no score", () => {
  const passage = (path: string, score: number) => ({ path, start: 1, end: 1, text: `in ${path}`, score });
  const passages = [passage("a.go", 1), passage("b.go", 0.5), passage("b.go", 0)];
  const { body } = fitReply({ status: "ok", passages, beyond: 1, meta }, json(3000));
  expect(body.evidence.map(({ text }) => text)).toEqual(["in a.go", "in b.go"]);
});
