// Who made each call, why it ended as it did, and whether its first reply was the last.
import { add, createTable } from "./0002-usage.ts";

const columns = [
  `ALTER TABLE calls ADD COLUMN caller TEXT NOT NULL DEFAULT 'unknown'`,
  `ALTER TABLE calls ADD COLUMN explanation TEXT`,
  `ALTER TABLE calls ADD COLUMN parent_id TEXT`,
  `ALTER TABLE calls ADD COLUMN followed INTEGER NOT NULL DEFAULT 0`,
  `ALTER TABLE attempts ADD COLUMN caller TEXT NOT NULL DEFAULT 'unknown'`,
  `CREATE INDEX calls_by_caller ON calls (caller, at)`,
  `CREATE INDEX calls_by_parent ON calls (parent_id) WHERE parent_id IS NOT NULL`,
  `CREATE INDEX attempts_by_call ON attempts (call_id)`,
];

const ASKS_AGAIN = "kind IN ('follow_up', 'expand')";

const olderRows = [
  `UPDATE calls SET parent_id = task_id WHERE kind IN ('expand', 'opinion')`,
  `UPDATE calls SET followed = 1 WHERE id IN (SELECT task_id FROM calls WHERE ${ASKS_AGAIN})`,
  `UPDATE attempts SET call_id = task_id WHERE call_id IN (SELECT id FROM calls WHERE kind = 'opinion')`,
];

/** A call that failed or was cancelled gave the agent nothing in place of its input. */
const ANSWERED = "(kind = 'task' AND status NOT IN ('error', 'cancelled'))";

const keys = {
  period: "day",
  caller: "caller",
  model: "coalesce(model, '')",
  tool: "tool",
  handoff: "iif(status = 'handoff', coalesce(reason, 'unknown'), '')",
};

const sums = {
  calls: "(kind <> 'opinion')",
  tasks: "(kind = 'task')",
  finished_tasks: `(${ANSWERED} AND NOT followed)`,
  errors: "(kind <> 'opinion' AND status = 'error')",
  cache_hits: "(kind <> 'opinion' AND cache IS 'hit')",
  accepted: "(review IS 'accepted')",
  corrected: "(review IS 'corrected')",
  rejected: "(review IS 'rejected')",
  input_bytes: `iif(${ANSWERED}, input_bytes, 0)`,
  returned_bytes: "iif(kind = 'task', returned_bytes, 0)",
  follow_up_bytes: `iif(${ASKS_AGAIN}, returned_bytes, 0)`,
  participant_bytes: "iif(kind = 'opinion', returned_bytes, 0)",
  duration_ms: "iif(kind <> 'opinion', duration_ms, 0)",
  records: "1",
};

const callDays = { table: "call_days", keys: Object.keys(keys), sums: Object.keys(sums) };
const facts = Object.entries({ ...keys, ...sums }).map(([column, value]) => `${value} AS ${column}`);
const CHANGED = "FROM call_facts WHERE row = OLD.rowid AND period IS NOT NULL";

export const callers: ReadonlyArray<string> = [
  "DROP TRIGGER call_was",
  "DROP TRIGGER call_is",
  "DROP VIEW call_facts",
  "DROP TABLE call_days",
  ...columns,
  ...olderRows,

  // The sums are made anew, and each call stays on the day that it was given.
  `CREATE VIEW call_facts AS SELECT rowid AS row, at, ${facts.join(", ")} FROM calls`,
  createTable(callDays),
  `INSERT INTO call_days SELECT ${[...callDays.keys, ...callDays.sums.map((sum) => `sum(${sum})`)].join(", ")}
    FROM call_facts GROUP BY ${callDays.keys.join(", ")}`,
  `CREATE TRIGGER call_was BEFORE UPDATE ON calls BEGIN ${add(callDays, "-", CHANGED)} END`,
  `CREATE TRIGGER call_is AFTER UPDATE ON calls BEGIN ${add(callDays, "+", CHANGED)} END`,
  `CREATE TRIGGER call_follows AFTER INSERT ON calls WHEN NEW.${ASKS_AGAIN}
    BEGIN UPDATE calls SET followed = 1 WHERE id = NEW.task_id AND id <> NEW.id AND NOT followed; END`,

  // A row for each call of our tools in Codex's rollouts.
  `CREATE TABLE codex_replies (
    id TEXT PRIMARY KEY,
    at INTEGER NOT NULL,
    tool TEXT NOT NULL,
    reread INTEGER NOT NULL
  ) WITHOUT ROWID`,
  `CREATE INDEX codex_replies_by_time ON codex_replies (at, tool, reread)`,
];
