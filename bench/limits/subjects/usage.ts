import { connect } from "node:net";
import { text as readAll } from "node:stream/consumers";
import { gzipSync, zstdCompressSync } from "node:zlib";
import { DAY_MS } from "../../../src/domain/time.ts";
import { type Counts, line, record, session, threadId, tokenCount } from "../../../test/support/rollouts.ts";
import { writeFiles } from "../../../test/support/scratch.ts";
import { otlpEvent } from "../../../test/support/usage.ts";
import { writeRollouts } from "../../usage/rollouts.ts";
import { serving, statusAndBody } from "../background.ts";
import { times } from "../inputs.ts";
import type { Box, Capped, Trial } from "../trial.ts";

const MiB = 2 ** 20;
const A: Counts = [900, 0, 100, 10];

const rollouts =
  (contents: () => Array<string | Uint8Array>, ending = "jsonl") =>
  (box: Box) =>
    writeFiles(
      box.env.CODEX_HOME!,
      Object.fromEntries(contents().map((text, at) => [`sessions/rollout-${threadId(at)}.${ending}`, text])),
    );

const generated = (threads: number, responses: number) => (box: Box) =>
  writeRollouts(box.env.CODEX_HOME!, { threads, responses, preambleBytes: 0, outputBytes: 0 });

const stats = ({ cli }: Capped) => cli(["stats", "--backfill", "--csv"]);
const responses = (count: number) => new RegExp(`^codex,total,,+${count},`, "m");

/** Not in Codex's spelling, so it must be held and parsed whole. */
const paddedRecord = (bytes: number) => ` ${record(0, "a", A).slice(0, -2)},"padding":"${"x".repeat(bytes)}"}\n`;

const exporting =
  (body: () => string | Uint8Array, headers: Record<string, string> = {}, copies = 1) =>
  async (product: Capped) => {
    const origin = await serving(product, (otelPort) => ({ args: ["collector"], otelPort }));
    const init = {
      method: "POST",
      body: body() as BodyInit,
      headers: { "content-type": "application/json", ...headers },
    };
    const answers = await Promise.all(
      Array.from({ length: copies }, () => fetch(`${origin}/v1/logs`, init).then(statusAndBody)),
    );
    return `${answers.toSorted().at(-1)}\n${await stats(product)}`;
  };

const PROTOBUF = { "content-type": "application/x-protobuf" };
const stored = new RegExp(`^200 [^]*${responses(1).source}`, "m");

export default [
  {
    name: "an OTLP body that never ends",
    async run(product) {
      const { port } = new URL(await serving(product, (otelPort) => ({ args: ["collector"], otelPort })));
      const socket = connect(Number(port), "127.0.0.1");
      socket.write(
        `POST /v1/logs HTTP/1.1\r\nHost: 127.0.0.1:${port}\r\nContent-Type: application/json\r\nContent-Length: 9\r\n\r\n{`,
      );
      return readAll(socket);
    },
    expect: /^HTTP\/1.1 408/,
    seconds: 35,
  },
  {
    name: "a usage line of 15 MiB",
    prepare: rollouts(() => [session(0) + paddedRecord(15 * MiB)]),
    run: stats,
    expect: responses(1),
  },
  {
    name: "a line of 300 MiB is passed over",
    prepare: rollouts(() => [session(0) + paddedRecord(300 * MiB) + record(0, "b", A)]),
    run: stats,
    expect: responses(1),
  },
  {
    name: "5 million lines that say nothing",
    prepare: rollouts(() => [session(0) + "\nx\n{\n{}\n[1]\n".repeat(1e6) + record(0, "a", A)]),
    run: stats,
    expect: responses(1),
  },
  {
    name: "a line nested a million deep",
    prepare: rollouts(() => [session(0) + `${'{"a":'.repeat(1e6)}1${"}".repeat(1e6)}\n${record(0, "a", A)}`]),
    run: stats,
    expect: responses(1),
  },
  {
    name: "499,998 usage lines in a rollout",
    prepare: generated(1, 249_998),
    run: stats,
    expect: responses(249_998),
    seconds: 30,
  },
  {
    name: "520,000 usage lines in a rollout",
    prepare: generated(1, 260_000),
    run: stats,
    expect: /over 500,000 usage lines/,
    seconds: 30,
  },
  { name: "30,000 rollouts", prepare: generated(30_000, 1), run: stats, expect: responses(30_000), seconds: 30 },
  {
    name: "a thread over 3,000 days and 10 models",
    prepare: rollouts(() => [
      session(0) +
        times(30_000, (at) =>
          record(0, `r${at}`, A, { at: new Date(1.5e12 + (at * DAY_MS) / 10).toISOString(), model: `m${at % 10}` }),
        ).join(""),
    ]),
    run: stats,
    expect: responses(30_000),
  },
  {
    name: "a fork of a fork, 1,000 deep",
    prepare: rollouts(() =>
      times(
        1000,
        (at) => session(at, at === 0 ? undefined : at - 1) + times(20, (n) => record(at, `${at}-${n}`, A)).join(""),
      ),
    ),
    run: stats,
    expect: responses(20_000),
  },
  {
    name: "1,000 sub-agents of a thread of 20,000 responses",
    prepare: rollouts(() => [
      session(0) + times(20_000, (n) => record(0, `r${n}`, A)).join(""),
      ...times(1000, (at) => session(at + 1, 0) + record(at + 1, `c${at}`, A)),
    ]),
    run: stats,
    expect: responses(21_000),
  },
  {
    name: "1,000 forks of a deleted thread, by an older Codex",
    prepare: rollouts(() =>
      times(
        1000,
        (at) => session(at, 9999) + times(20, (n) => tokenCount(A, [n + 1, 0, n < 19 ? 0 : at + 1, 0])).join(""),
      ),
    ),
    run: stats,
    expect: responses(1019),
  },
  {
    name: "a compressed rollout that unpacks to 2 GiB",
    prepare: rollouts(() => {
      const output = zstdCompressSync(line("response_item", { output: "x".repeat(64 * MiB) }));
      return [
        Buffer.concat([zstdCompressSync(session(0)), ...Array(32).fill(output), zstdCompressSync(record(0, "a", A))]),
      ];
    }, "jsonl.zst"),
    run: stats,
    expect: responses(1),
  },
  {
    name: "16 OTLP bodies of 32 MiB at once",
    run: exporting(() => otlpEvent(1, A).padEnd(32 * MiB), {}, 16),
    expect: stored,
    seconds: 30,
  },
  {
    name: "an OTLP body of 32 MiB and a byte",
    run: exporting(() => otlpEvent(1, A).padEnd(32 * MiB + 1)),
    expect: /^413 .*over 32 MiB/,
  },
  {
    name: "an OTLP body that gunzips to 400 MiB",
    run: exporting(() => gzipSync(Buffer.alloc(400 * MiB), { level: 1 }), { "content-encoding": "gzip" }),
    expect: /^413 .*over 32 MiB/,
  },
  {
    name: "an OTLP body of 990,000 parts",
    run: exporting(() => otlpEvent(1, A).replace("[", `[${"{},".repeat(495_000)}`)),
    expect: stored,
  },
  {
    name: "an OTLP body of 10 million JSON objects",
    run: exporting(() => `{"resourceLogs":[${"{},".repeat(1e7)}{}]}`),
    expect: /^413 .*parts/,
  },
  {
    name: "an OTLP body nested 10 million deep",
    run: exporting(() => "[".repeat(1e7) + "]".repeat(1e7)),
    expect: /^413 .*parts/,
  },
  {
    name: "an OTLP body of 16 million protobuf messages",
    run: exporting(() => Buffer.alloc(32e6, Buffer.of(10, 0)), PROTOBUF),
    expect: /^413 .*parts/,
  },
] satisfies Trial[];
