import { describe, expect, it } from "@effect/vitest";
import { Schema } from "effect";
import { emptyLedger, type Ledgers, mergeLedgers, responsesOf } from "../../../src/domain/usage/ledger.ts";
import { hasTooManyParts, readOtlp } from "../../../src/domain/usage/otlp.ts";
import { MAX_LINE_BYTES, parseWholeLine, usageLines } from "../../../src/domain/usage/rollout-lines.ts";
import { rolloutReader, startOf } from "../../../src/domain/usage/rollout-reader.ts";
import { type Counts, line, record, session, tokenCount, turn } from "../../support/rollouts.ts";
import { otlpEvent } from "../../support/usage.ts";

function rollout(...lines: string[]) {
  const found: Ledgers = new Map();
  const reader = rolloutReader(startOf("file", 1), found);
  const bytes = Buffer.from(lines.join(""));
  for (let at = 0; at < bytes.length; at += 65_536) reader.push(bytes.subarray(at, at + 65_536));
  reader.finish();
  return found;
}

const event = (...args: Parameters<typeof otlpEvent>) => readOtlp(Buffer.from(otlpEvent(...args)), "json", 1)!;

function responses(...inputs: Ledgers[]) {
  const ledgers: Ledgers = new Map();
  for (const [id, ledger] of inputs.flatMap((input) => [...input]))
    ledgers.set(id, mergeLedgers(ledgers.get(id) ?? emptyLedger(), ledger));
  return [...ledgers.keys()].flatMap((id) => responsesOf(id, ledgers));
}

/** Input and output together. Must be the same forwards, backwards and with everything given twice. */
function tokens(...inputs: Ledgers[]) {
  const orders = [inputs, inputs.toReversed(), [...inputs, ...inputs]];
  const sums = orders.map((order) => responses(...order).reduce((sum, each) => sum + each[3]! + each[5]!, 0));
  expect(new Set(sums).size).toBe(1);
  return sums[0];
}

const LATER = "2027-01-03T09:00:00.000Z";
const A: Counts = [900, 0, 100, 10];
const B: Counts = [350, 200, 50, 5];
const AB: Counts = [1250, 200, 150, 15];
const ABB: Counts = [1600, 400, 200, 20];
const parent = rollout(session(1), tokenCount(A));
const fork = (thread: number) =>
  rollout(session(thread, 1), session(1), tokenCount(A, A, LATER), tokenCount(B, AB, LATER));

describe("rollouts", () => {
  it("row 26: a fork's replay of its parent's history is not counted again", () => {
    expect(tokens(parent, fork(2))).toBe(1400);
  });

  it("row 26: nor are replayed records, and they keep their first time", () => {
    const original = rollout(session(1), record(1, "a", A), tokenCount(A));
    const copy = (owner: number) => rollout(session(2, 1), record(owner, "a", A, { at: LATER }), record(2, "b", B));
    expect([tokens(original, copy(1)), tokens(original, copy(2))]).toEqual([1400, 1400]);
    expect(responses(copy(1), original).filter(([, at]) => at === Date.parse(LATER))).toEqual([]);
  });

  it("row 27: a repeated token_count counts once", () => {
    expect(tokens(rollout(session(1), tokenCount(A), tokenCount(A, A, LATER), tokenCount(A, A, LATER)))).toBe(1000);
  });

  it("counts two forks that happen to use the same tokens twice", () => {
    expect(tokens(parent, fork(2), fork(3))).toBe(1800);
  });

  it("follows a fork of a fork", () => {
    const grandchild = rollout(session(3, 2), tokenCount(A), tokenCount(B, AB), tokenCount(B, ABB));
    expect(tokens(parent, fork(2), grandchild)).toBe(1800);
  });

  it("counts a deleted parent's history once from its forks' copies", () => {
    expect(tokens(fork(2), rollout(session(3, 1), tokenCount(A), tokenCount([1, 0, 1, 0], [901, 0, 101, 10])))).toBe(
      1402,
    );
  });

  it("ignores a fork's repeat of its parent's last count before its own first record", () => {
    const original = rollout(session(1), record(1, "a", A), tokenCount(A));
    expect(tokens(original, rollout(session(2, 1), tokenCount(A), record(2, "b", B), tokenCount(B, AB)))).toBe(1400);
  });

  it("counts turns that an older Codex added to a thread with records", () => {
    expect(tokens(rollout(session(1), record(1, "a", A), tokenCount(A), tokenCount(B, AB)))).toBe(1400);
  });

  it("takes neither a compaction's copy nor a full context window for a response", () => {
    const compacted = line("compacted", { latest_token_usage_record: JSON.parse(record(1, "z", B)).payload });
    expect(responses(rollout(session(1), tokenCount(A), compacted, tokenCount([0, 0, 0, 0])))).toHaveLength(1);
  });

  it("ends on threads that name each other as parent", () => {
    expect(tokens(rollout(session(1, 2), record(1, "a", A)), rollout(session(2, 1), record(2, "b", B)))).toBe(1400);
  });

  it("gives a count the model of its turn", () => {
    const found = rollout(session(1), turn("old"), tokenCount(A), turn("new"), tokenCount(B, AB));
    expect(responses(found).map(([, , model]) => model)).toEqual(["old", "new"]);
  });

  it("passes over unknown, torn, endless and impossible lines", () => {
    const noise = [
      line("novelty", { usage: 1 }),
      '{"timestamp":"x","ty\n',
      "null\n",
      `${"x".repeat(MAX_LINE_BYTES + 1e5)}\n`,
    ];
    const impossible = record(1, "n", [-5, 0, 1.5, 0]);
    expect(tokens(rollout(session(1), ...noise, impossible, record(1, "a", A)))).toBe(1000);
  });

  it("finds a usage line written straight after one that was torn, wherever that was", () => {
    const output = (bytes: number) => line("response_item", { output: "x".repeat(bytes) });
    const torn = [record(1, "a", A), tokenCount(A), turn("m"), output(50)].flatMap((text) =>
      Array.from({ length: text.length }, (_, cut) => text.slice(0, cut)),
    );
    const long = [65_000, 200_000, MAX_LINE_BYTES + 1e5].map((bytes) => output(bytes).slice(0, bytes));
    for (const front of [...torn, ...long, torn[99]! + torn[99]!])
      for (const glued of [record(1, "b", B), ...(front.includes("_record") ? [] : [tokenCount(B, AB)])])
        expect(tokens(rollout(session(1), record(1, "a", A), tokenCount(A), front, glued)), front.slice(0, 400)).toBe(
          1400,
        );
  });

  it("does not take a usage line inside another line for a glued one", () => {
    const inner = record(1, "z", B);
    const holders = [line("response_item", { result: JSON.parse(inner) }), line("response_item", { inner, size: 1 })];
    expect(tokens(rollout(session(1), record(1, "a", A), ...holders))).toBe(1000);
  });

  it("reads a rollout saved with a byte-order mark, CRLF, blanks or another order of keys", () => {
    const lines = [session(2, 1), turn("m"), tokenCount(A), record(2, "b", B), tokenCount(B, AB)];
    const respell = (text: string) =>
      JSON.stringify(Object.fromEntries(Object.entries(JSON.parse(text)).toReversed()), null, 1);
    expect(rollout("\uFEFF", ...lines.map((text) => text.replace("\n", "\r\n")))).toEqual(rollout(...lines));
    expect(rollout(...lines.map((text) => `${respell(text).replaceAll("\n", "")}\n`))).toEqual(rollout(...lines));
  });

  it("reads the same when stopped at any byte and resumed from its cursor", () => {
    const text = [
      session(1),
      turn("é"),
      tokenCount(A),
      line("response_item", { text: "é".repeat(99) }),
      record(1, "b", B),
      tokenCount(B, AB),
    ];
    const bytes = Buffer.from(text.join(""));
    for (let cut = 0; cut <= bytes.length; cut++) {
      const found: Ledgers = new Map();
      const first = rolloutReader(startOf("file", 1), found);
      first.push(bytes.subarray(0, cut));
      const cursor = first.finish();
      const second = rolloutReader(cursor, found);
      for (let at = cursor.offset; at < bytes.length; at += 97) second.push(bytes.subarray(at, at + 97));
      expect(second.finish().offset).toBe(bytes.length);
      expect(found).toEqual(rollout(...text));
    }
  });

  const SEEDED = { arbitrary: { runs: 300, seed: 6 } };
  const Count = Schema.Int.check(Schema.isBetween({ minimum: -1, maximum: 2e10 }));

  it.prop(
    "no line that tells of usage is passed over by its head",
    [Schema.String, Count, Count],
    ([name, a, b]) => {
      const counts: Counts = [a, b, b, a];
      for (const text of [
        record(1, name, counts),
        record(1, "r", counts, { model: name }),
        tokenCount(counts, A, name),
        line(name, {}),
        turn(name),
      ]) {
        let found;
        usageLines((each) => (found = each)).push(Buffer.from(text));
        expect(found).toEqual(parseWholeLine(text));
      }
    },
    SEEDED,
  );

  it.prop(
    "a damaged line never harms its neighbours",
    [Schema.String, Count],
    ([junk, place]) => {
      for (const text of [turn("m"), line("event_msg", { type: "token_count", info: null })]) {
        const at = Math.abs(place) % (text.length - 1);
        expect(
          tokens(
            rollout(
              session(1),
              record(1, "a", A),
              text.slice(0, at) + junk + text.slice(at + 1),
              "\n",
              record(1, "b", B),
            ),
          ),
        ).toBe(1400);
      }
    },
    SEEDED,
  );
});

describe("OTLP", () => {
  const twice = rollout(session(1), record(1, "a", A), record(1, "b", A));

  it("cancels events against equal responses one to one", () => {
    expect(tokens(twice, event(1, A))).toBe(2000);
    expect(tokens(twice, event(1, A), event(1, A, LATER))).toBe(2000);
    expect(tokens(twice, event(1, A), event(1, A, LATER), event(1, A, "2027-01-04T00:00:00Z"))).toBe(3000);
  });

  it("adds an event of another thread, but not a warm-up", () => {
    expect(tokens(twice, event(2, A), event(2, [500, 0, 0, 0]))).toBe(3000);
  });

  it("counts the parts of a body before it is decoded, but not the text in it", () => {
    const objects = `[${"{},".repeat(600_000)}{}]`;
    const inOneResource = Buffer.concat([
      Buffer.of(0x0a, 0x80, 0x80, 0x80, 0x01),
      Buffer.alloc(2 ** 21, Buffer.of(0x12, 0)),
    ]);
    expect(hasTooManyParts(Buffer.from(objects), "json")).toBe(true);
    expect(hasTooManyParts(Buffer.from(JSON.stringify({ output: `"${objects}` })), "json")).toBe(false);
    expect(hasTooManyParts(inOneResource, "protobuf")).toBe(true);
  });

  it("keeps a counter that was not reported null", () => {
    const body = otlpEvent(1, A).replace("cached_token_count", "other");
    expect(responses(readOtlp(Buffer.from(body), "json", 1)!)[0]!.slice(3)).toEqual([900, null, 100, 10]);
  });

  it.prop(
    "finds no usage in arbitrary bodies, and never throws",
    [Schema.Uint8Array, Schema.Json],
    ([bytes, json]) => {
      const shaped = { resourceLogs: [json, { scopeLogs: [json, { logRecords: [json, { attributes: [json] }] }] }] };
      expect(hasTooManyParts(bytes, "protobuf")).toBe(false);
      expect(readOtlp(bytes, "protobuf", 1)?.size ?? 0).toBe(0);
      expect(readOtlp(Buffer.from(JSON.stringify(shaped)), "json", 1)?.size).toBe(0);
    },
    { arbitrary: { runs: 300, seed: 6 } },
  );
});
