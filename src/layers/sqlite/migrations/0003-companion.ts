export const companion: ReadonlyArray<string> = [
  `CREATE TABLE companion_state (
    codex TEXT,
    thread TEXT,
    model TEXT,
    paused TEXT,
    wait INTEGER NOT NULL DEFAULT 0,
    worker INTEGER,
    beat INTEGER NOT NULL DEFAULT 0,
    stop INTEGER NOT NULL DEFAULT 0
  )`,
  `INSERT INTO companion_state DEFAULT VALUES`,

  `CREATE TABLE companion_runs (
    id TEXT NOT NULL UNIQUE,
    root TEXT NOT NULL,
    head TEXT NOT NULL,
    at INTEGER NOT NULL,
    finalized INTEGER
  )`,
  `CREATE UNIQUE INDEX companion_open_runs ON companion_runs (root) WHERE finalized IS NULL`,

  `CREATE TABLE companion_reports (
    id TEXT NOT NULL UNIQUE,
    key TEXT,
    run TEXT,
    kind TEXT NOT NULL,
    request TEXT,
    at INTEGER NOT NULL,
    bytes INTEGER NOT NULL,
    digest TEXT NOT NULL,
    status TEXT NOT NULL,
    thread TEXT,
    reason TEXT,
    decision TEXT
  )`,
  `CREATE UNIQUE INDEX companion_task_keys ON companion_reports (key) WHERE status <> 'cancelled'`,
];
