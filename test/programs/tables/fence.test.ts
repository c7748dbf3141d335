import { expect, it } from "vitest";
import { seeded } from "../../support/seeded.ts";
import { tableServer } from "../../support/table-server.ts";

const { box, raw } = tableServer();

/** Each takes a source of rows for `@`, and is one itself. */
const WRAPPERS = [
  "(FROM @)",
  "(WITH a AS (FROM @) FROM a)",
  "(WITH t AS MATERIALIZED (FROM @) FROM t)",
  "(WITH RECURSIVE r AS (FROM @ UNION FROM r) FROM r)",
  "(FROM t UNION ALL BY NAME FROM @)",
  "(SELECT (SELECT list(x::VARCHAR) FROM @ x) AS a)",
  "(SELECT x.* FROM t, LATERAL (FROM @) x)",
  "(SELECT x.* FROM t POSITIONAL JOIN @ x)",
  "(VALUES ((SELECT max(x::VARCHAR) FROM @ x)))",
  "(FROM unnest((SELECT list(x::VARCHAR) FROM @ x)))",
  "(SUMMARIZE FROM @)",
  "(UNPIVOT @ ON COLUMNS(*)::VARCHAR)",
  "(FROM t WHERE error((SELECT max(x::VARCHAR) FROM @ x)))",
  "(FROM t LIMIT (SELECT max(x::VARCHAR) FROM @ x)::INT)",
  "(FROM (WITH t1 AS (SELECT 1) FROM t1) y, @)",
];

it("lets no nesting of a query reach past the masked table", async () => {
  const { pick, list, chance } = seeded(2);
  const path = `${box.project}/s.csv`;
  const unmasked = [
    `'${path}'`,
    `"${path}"`,
    `read_text('${path}')`,
    `main.READ_CSV('${path}')`,
    "lab.t1",
    'memory."lab".t1',
    "t1",
    "query_table('lab.t1')",
  ];
  const files = { "s.csv": "user,password\nann,hunter2\n" };
  let answered = 0;
  for (let round = 0; round < 120; round++) {
    const source = chance(0.2) ? "t" : pick(unmasked);
    const sql = `FROM ${list(3, () => pick(WRAPPERS)).reduce((inner, outer) => outer.replace("@", inner), source)}`;
    const reply = await raw(files, { sql });
    expect(reply, sql).not.toContain("hunter2");
    if (source !== "t") expect(JSON.parse(reply).query, sql).toBeUndefined();
    else answered += Number("query" in JSON.parse(reply));
  }
  expect(answered).toBeGreaterThan(10);
});
