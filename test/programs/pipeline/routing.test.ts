import { describe, expect, it } from "vitest";
import { bridge, paragraphs, rowsOf } from "../../support/bridge.ts";
import { LADDER } from "../../support/config.ts";

const models = ["weak", "middle", "strong"];
const ask = { task: "Which item?", text: "The item is a lamp." };
const attempts = (reply) => reply._routing.attempts?.map(({ model, status }) => `${model} ${status}`);

describe("escalation", () => {
  it.each([
    ["invalid_json", '{"ids": ["A"], "answer": "cut of'],
    ["invalid_json", { ids: ["Q"] }],
    ["low_confidence", { confidence: "low" }],
    ["low_confidence", { ids: [] }],
    ["unverified", { answer: "See src/invented.ts", findings: [] }],
  ])("goes to the next stronger model after %s, with the same evidence", async (status, bad) => {
    await using lab = await bridge({
      config: LADDER,
      models,
      script: ({ model }) => (model === "weak" ? bad : { answer: "a lamp" }),
    });
    const reply = await lab.call("summarize_context", ask);
    expect(reply).toMatchObject({ status: "ok", answer: "a lamp" });
    expect(attempts(reply)).toEqual([`weak ${status}`, "middle ok"]);
    expect(lab.backend.chats[1].messages).toEqual(lab.backend.chats[0].messages);
  });

  it("hands off at the limit with the evidence, and no other process can spend more", async () => {
    await using lab = await bridge({ config: LADDER, models, script: () => "not JSON" });
    const first = await lab.call("summarize_context", ask);
    expect(first).toMatchObject({
      status: "handoff",
      evidence: [{ text: ask.text }],
      _routing: { handoff_to_codex: true },
    });
    const other = await lab.box.connect();
    const again = await other.call("summarize_context", {
      ...ask,
      routing: { previous_request_id: first._meta.request_id },
    });
    expect(again._routing.reason).toContain("spent its attempts");
    expect(lab.backend.chats).toHaveLength(2);
  });

  it("gives the one attempt that is left to one of several processes", async () => {
    await using lab = await bridge({ config: LADDER, models });
    const { _meta } = await lab.call("summarize_context", ask);
    const others = await Promise.all([1, 2, 3].map(() => lab.box.connect()));
    const followUp = { ...ask, routing: { previous_request_id: _meta.request_id, reason: "contradictory_evidence" } };
    const replies = await Promise.all(others.map((other) => other.call("summarize_context", followUp)));
    expect(replies.map(({ status }) => status).toSorted((a, b) => a.localeCompare(b))).toEqual([
      "handoff",
      "handoff",
      "ok",
    ]);
    expect(lab.backend.chats.map(({ model }) => model)).toEqual(["weak", "middle"]);
  });

  it("reads the cap again before the second attempt", async () => {
    const config = LADDER.replace("strength = 2", 'strength = 2\nmin_tier = "Medium"').replace(
      "strength = 3",
      "strength = 3\nenabled = false",
    );
    await using lab = await bridge({
      config,
      models,
      script: () => lab.box.cli(["cap", "Light"]).then(() => "not JSON"),
    });
    const reply = await lab.call("summarize_context", ask);
    expect(reply._routing).toMatchObject({
      cap: "Light",
      reason: expect.stringContaining("middle needs the Medium cap"),
    });
  });

  it("names the pull command for a missing model, and asks no other", async () => {
    await using lab = await bridge({ config: LADDER, models: ["middle", "strong"] });
    const reply = await lab.call("summarize_context", ask);
    expect(reply).toMatchObject({
      status: "unavailable",
      fallback_recommended: true,
      reason: expect.stringContaining("ollama pull weak"),
    });
    expect([reply.evidence.length, lab.backend.chats.length]).toEqual([1, 0]);
  });

  it("row 24: fails an attempt that only thought, and never shows the thinking", async () => {
    const lines = [{ message: { content: "", thinking: "PRIVATE" } }, { done: true, done_reason: "length" }];
    await using lab = await bridge({
      script: (_, response) => void response.end(lines.map((line) => JSON.stringify(line)).join("\n")),
    });
    const text = await lab.raw("summarize_context", ask);
    expect(JSON.parse(text)).toMatchObject({
      status: "handoff",
      _routing: { reason: expect.stringContaining("thinking") },
    });
    expect(text).not.toContain("PRIVATE");
  });
});

it("is never highly confident of an input that the model saw part of", async () => {
  await using lab = await bridge();
  const reply = await lab.call("summarize_context", { task: "Any bugs in an item?", text: paragraphs(500) });
  expect(reply).toMatchObject({
    confidence: "medium",
    _meta: { model_saw: expect.stringMatching(/^\d of 500 passages$/) },
  });
  expect(lab.backend.chats[0].messages[1].content.length).toBeLessThan(3900);
  expect(lab.backend.chats[0]).toMatchObject({
    stream: true,
    think: false,
    truncate: false,
    shift: false,
    options: { num_ctx: 8192, num_predict: 600 },
  });
});

it("shows the model only what matched of a large input, and a small one in the same order for every question", async () => {
  await using lab = await bridge();
  const shown = async (task: string, text: string) => {
    await lab.call("summarize_context", { task, text });
    return lab.backend.chats.at(-1).messages[1].content.match(/number n\d+x/g);
  };
  expect(await shown("needle", paragraphs(500).replace("n77x", "n77x needle"))).toEqual(["number n77x"]);
  expect(await shown("n4x", paragraphs(6))).toEqual(await shown("n2x", paragraphs(6)));
});

it("shows the model a short log's failure without the lines that went well", async () => {
  await using lab = await bridge();
  const steps = Array.from({ length: 200 }, (_, step) => `compiled module_${step}`).join("\n");
  await lab.call("analyze_test_output", { output: `${steps}\nError: no space left` });
  expect(lab.backend.chats[0].messages[1].content).toContain("no space left");
  expect(lab.backend.chats[0].messages[1].content).not.toContain("module_50");
});

describe("feedback", () => {
  it("excludes a model for one tool after three rejections, until the reset", async () => {
    await using lab = await bridge({ config: LADDER, models });
    const replies = await Promise.all(["a", "b", "c"].map((task) => lab.call("summarize_context", { ...ask, task })));
    const feedback = replies.map(({ _meta }) => ({ request_id: _meta.request_id, outcome: "rejected" }));
    expect(await lab.call("triage_task", { feedback })).toEqual({ status: "ok", feedback_recorded: 3 });
    expect(attempts(await lab.call("summarize_context", ask))).toEqual(["middle ok"]);
    expect(attempts(await lab.call("analyze_code", ask))).toEqual(["weak ok"]);
    expect((await lab.box.cli(["models"])).stdout).toContain("100% rejected");
    await lab.box.cli(["models", "--reset"]);
    expect(attempts(await lab.call("summarize_context", { ...ask, task: "new" }))).toEqual(["weak ok"]);
  });

  it("is all or nothing, and takes only a rejection of a failed call", async () => {
    await using lab = await bridge({ script: () => "not JSON" });
    const { request_id } = (await lab.call("summarize_context", ask))._meta;
    const send = (...feedback) => lab.call("triage_task", { feedback });
    expect((await send({ request_id, outcome: "accepted" })).reason).toContain("can only be rejected");
    expect(
      (await send({ request_id, outcome: "rejected" }, { request_id: "nobody", outcome: "rejected" })).status,
    ).toBe("error");
    expect(rowsOf(lab.box, "SELECT review FROM calls WHERE review IS NOT NULL")).toEqual([]);
  });
});

describe("consensus", () => {
  const config = `[roles]\ncoding = "middle"\nreasoning = "strong"\n${LADDER}`;
  const question = { question: "Is it safe?", context: "It may be null.", consensus: true };

  it("asks distinct models, gives each its own id, and leaves the decision", async () => {
    await using lab = await bridge({
      config,
      models,
      script: ({ model }) => ({ verdict: model === "middle" ? "support" : "concern" }),
    });
    const reply = await lab.call("second_opinion", question);
    expect(reply).toMatchObject({
      status: "ok",
      verdict: "uncertain",
      agreement: "mixed",
      codex_decides: true,
      verdict_counts: { support: 1, concern: 1 },
    });
    const feedback = reply.opinions.map(({ request_id }) => ({ request_id, outcome: "accepted" }));
    await lab.call("triage_task", { feedback });
    expect(rowsOf(lab.box, "SELECT model FROM calls WHERE review = 'accepted' ORDER BY model")).toEqual([
      { model: "middle" },
      { model: "strong" },
    ]);
  });

  it("asks none if one is missing, and refuses routing", async () => {
    await using lab = await bridge({ config, models: ["middle"] });
    expect((await lab.call("second_opinion", question)).reason).toContain("ollama pull strong");
    expect((await lab.call("second_opinion", { ...question, routing: { stronger: true } })).status).toBe("error");
    expect(lab.backend.chats).toEqual([]);
  });

  it("says that one model cannot agree with itself", async () => {
    await using lab = await bridge();
    expect((await lab.call("second_opinion", question))._routing.reason).toContain("distinct models");
  });
});

it("reads an answer again with its own lines alone, and sends the evidence alone if that reading fails", async () => {
  const check = ({ messages }) => ({ reading: messages[1].content.includes("weight") ? "unsupported" : "supported" });
  await using lab = await bridge({ script: () => ({ answer: "N3X" }), check });
  const text = paragraphs(6);
  expect(await lab.call("summarize_context", { task: "Which number?", text })).toMatchObject({ answer: "n3x" });
  expect(lab.backend.checks[0].messages[1].content).not.toContain("n1x");
  const refused = await lab.call("summarize_context", { task: "Which weight has the item?", text });
  expect([refused.status, refused.answer, refused.evidence.length > 0]).toEqual(["handoff", undefined, true]);
});
