// Sums by day, kept by triggers, so that a report costs as much as it has days, however many records there are.

interface Rollup {
  readonly table: string;
  readonly keys: ReadonlyArray<string>;
  readonly sums: ReadonlyArray<string>;
}

export const createTable = ({ table, keys, sums }: Rollup) =>
  `CREATE TABLE ${table} (
    ${keys.map((key) => `${key} TEXT NOT NULL`).join(", ")}, ${sums.map((sum) => `${sum} NUMERIC`).join(", ")},
    PRIMARY KEY (${keys.join(", ")})
  ) WITHOUT ROWID`;

/** Adds the selected row to its day, or takes it off. A sum stays null until something is reported. */
export const add = ({ table, keys, sums }: Rollup, sign: "+" | "-", from: string) =>
  `INSERT INTO ${table} SELECT ${keys.join(", ")}, ${sums.map((sum) => sign + sum).join(", ")} ${from}
    ON CONFLICT DO UPDATE SET ${sums.map((sum) => `${sum} = coalesce(${sum} + excluded.${sum}, ${sum}, excluded.${sum})`).join(", ")};`;

/**
 * `NAME_facts` has what each row of `NAMEs` adds to `NAME_days`. A row is given its local day once, on arrival, so
 * that a process in another time zone later takes it off the same day.
 */
function rollUp(name: string, keys: Record<string, string>, sums: Record<string, string>) {
  const [source, facts] = [`${name}s`, `${name}_facts`];
  const rollup = { table: `${name}_days`, keys: ["period", ...Object.keys(keys)], sums: Object.keys(sums) };
  const columns = Object.entries({ ...keys, ...sums }).map(([column, value]) => `${value} AS ${column}`);
  const changed = `FROM ${facts} WHERE row = OLD.rowid AND period IS NOT NULL`;
  const giveDay = `UPDATE ${source} SET day = date(at / 1000, 'unixepoch', 'localtime')`;
  return [
    `ALTER TABLE ${source} ADD COLUMN day TEXT`,
    `CREATE VIEW ${facts} AS SELECT rowid AS row, at, day AS period, ${columns.join(", ")} FROM ${source}`,
    createTable(rollup),
    `CREATE TRIGGER ${name}_arrives AFTER INSERT ON ${source} BEGIN ${giveDay} WHERE rowid = NEW.rowid; END`,
    `CREATE TRIGGER ${name}_was BEFORE UPDATE ON ${source} BEGIN ${add(rollup, "-", changed)} END`,
    `CREATE TRIGGER ${name}_is AFTER UPDATE ON ${source} BEGIN ${add(rollup, "+", changed)} END`,
    giveDay,
  ];
}

/** Codex cuts a long shell output to about this many bytes before its model sees it. */
const AGENT_CUT_BYTES = 40_000;

/** A call that failed or was cancelled gave the agent nothing in place of its input. */
const ANSWERED_INPUT = "iif(kind = 'task' AND status NOT IN ('error', 'cancelled'), input_bytes, 0)";

const calls = rollUp(
  "call",
  { model: "coalesce(model, '')", tool: "tool", handoff: "iif(status = 'handoff', coalesce(reason, 'unknown'), '')" },
  {
    calls: "(kind <> 'opinion')",
    tasks: "(kind = 'task')",
    cache_hits: "(kind <> 'opinion' AND cache IS 'hit')",
    accepted: "(review IS 'accepted')",
    corrected: "(review IS 'corrected')",
    rejected: "(review IS 'rejected')",
    input_bytes: ANSWERED_INPUT,
    shown_bytes: `min(${ANSWERED_INPUT}, ${AGENT_CUT_BYTES})`,
    returned_bytes: "iif(kind = 'task', returned_bytes, 0)",
    follow_up_bytes: "iif(kind IN ('follow_up', 'expand'), returned_bytes, 0)",
    participant_bytes: "iif(kind = 'opinion', returned_bytes, 0)",
    duration_ms: "iif(kind <> 'opinion', duration_ms, 0)",
    records: "1",
  },
);

const attempts = rollUp(
  "attempt",
  { model: "model", tool: "tool" },
  {
    attempts: "1",
    prompt_tokens: "prompt_tokens",
    output_tokens: "output_tokens",
    load_ms: "load_ms",
    loads: "(load_ms IS NOT NULL)",
    prompt_ms: "prompt_ms",
    prompts: "(prompt_ms IS NOT NULL)",
    generation_ms: "generation_ms",
    generations: "(generation_ms IS NOT NULL)",
    timed_tokens: "iif(generation_ms IS NULL, NULL, output_tokens)",
  },
);

const codexDays = {
  table: "codex_days",
  keys: ["period", "model"],
  sums: ["responses", "threads", "input", "cached_input", "output", "reasoning_output"],
};

const eachTally = (row: "OLD" | "NEW") =>
  `FROM (SELECT value ->> 'period' AS period, value ->> 'model' AS model, value ->> 'responses' AS responses,
    value ->> 'threads' AS threads, value ->> 'input' AS input, value ->> 'cachedInput' AS cached_input,
    value ->> 'output' AS output, value ->> 'reasoningOutput' AS reasoning_output FROM json_each(${row}.tallies)) WHERE true`;

const codex = [
  // `ledger` and `tallies` are JSON: all that was seen of the thread, and what it comes to by day and model.
  `CREATE TABLE codex_threads (
    id TEXT NOT NULL UNIQUE,
    parent TEXT,
    may_hold_copies INTEGER NOT NULL,
    first_at INTEGER,
    last_at INTEGER,
    tallies TEXT NOT NULL,
    ledger TEXT NOT NULL
  )`,
  `CREATE INDEX codex_threads_by_parent ON codex_threads (parent) WHERE may_hold_copies`,
  `CREATE INDEX codex_threads_by_time ON codex_threads (last_at, first_at)`,
  createTable(codexDays),
  `CREATE TRIGGER codex_thread_arrives AFTER INSERT ON codex_threads BEGIN ${add(codexDays, "+", eachTally("NEW"))} END`,
  `CREATE TRIGGER codex_thread_changes AFTER UPDATE ON codex_threads
    BEGIN ${add(codexDays, "-", eachTally("OLD"))} ${add(codexDays, "+", eachTally("NEW"))} END`,
  `CREATE TABLE codex_rollouts (name TEXT PRIMARY KEY, stamp TEXT NOT NULL, bookmark TEXT NOT NULL) WITHOUT ROWID`,
];

export const usage: ReadonlyArray<string> = [
  ...calls,
  ...attempts,
  `CREATE INDEX attempts_by_time ON attempts (at)`,
  ...codex,
];
