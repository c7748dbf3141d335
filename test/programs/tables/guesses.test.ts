import { expect, it } from "vitest";
import { tableServer } from "../../support/table-server.ts";

const { rows, box } = tableServer();
const lines = (records: Array<object>) => records.map((record) => `${JSON.stringify(record)}\n`).join("");

const reply = async (files: Record<string, string>, sql: string) => {
  box.write(files);
  return (await box.cli(["ask", "--sql", sql, ...Object.keys(files)])).stdout;
};

const trips = {
  "trips.csv": "id,from_stop,to_stop,secs\n1,A1,B2,60\n2,A1,B2,700\n3,B2,A1,900\n4,A1,A1,800\n",
  "stops.csv": "ref,zone\nA1,North\nB2,South\n",
};
const loans = {
  "loans.csv": "id,bk,renewals\n1,3,1\n2,3,1\n3,4,2\n4,3,1\n",
  "books.csv": "id,genre\n1,art\n2,art\n3,crime\n4,poetry\n",
};
const library = {
  "loans.csv": "title_no,reader,fine\n7,adult,1\n7,adult,2\n8,child,4\n7,child,8\n",
  "titles.csv": "title_no,genre\n7,art\n8,crime\n",
};
const charges = {
  "charges.jsonl": lines(
    ["failed", "failed", "settled"].map((state, at) => ({
      total: { cents: 100 + at, currency: "GBP" },
      outcome: { state, reason: at < 2 ? "expired" : undefined },
    })),
  ),
};
const sales = { "sales.csv": "day,shop,qty,unit_price,temp_max\n2025-01-01,a,2,5,9\n2025-01-02,a,3,4,8\n" };
const claims = { "claims.csv": "Dept,Name,PaidAmt,Held\nOps,Ann,5,1\nOps,Bo,7,2\n" };

it.each<[what: string, files: Record<string, string>, select: string, result: Array<unknown>]>([
  [
    "keys by their values, and one of two by its words",
    trips,
    "zone, count(*) FROM trips t JOIN stops s ON t.start_stop_id = s.stop_id WHERE duration > 600 GROUP BY 1 ORDER BY 2 DESC",
    ["North", 2],
  ],
  [
    "a key of numbers, and not the table's own id",
    loans,
    "genre, count(*) FROM loans l JOIN books b ON l.book_id = b.book_id GROUP BY 1 ORDER BY 2 DESC",
    ["crime", 3],
  ],
  [
    "fields by name, by value and as a struct's only number",
    charges,
    "failure_reason, sum(total) FROM t WHERE currency = 'GBP' AND status = 'failed' GROUP BY 1",
    ["expired", 201],
  ],
  ["the field of a struct that has a value", charges, "count(*) FROM t WHERE outcome = 'settled'", [1]],
  [
    "a key in USING that one side has, and shows it",
    { "parcels.csv": "depot,kind\nD1,a\nD1,a\nD2,a\n", "depots.csv": "depot_id,bays\nD1,3\nD2,4\n" },
    "depot_id, sum(bays) FROM parcels p JOIN depots USING (depot_id) GROUP BY 1 ORDER BY 1",
    ["D1", 6],
  ],
  ["abbreviations", claims, "department_name, sum(paid_amount) FROM t GROUP BY 1", ["Ops", 12]],
  ["a name that is also an alias", claims, "Dept, sum(paid) AS paid FROM t GROUP BY 1 ORDER BY paid", ["Ops", 12]],
  ["a name inside WITH", claims, "sum(c.paid) FROM (WITH w AS (FROM t) SELECT paid FROM w) c", [12]],
])("guesses %s", async (_, files, select, result) =>
  expect((await rows(files, `SELECT ${select}`))[0]).toEqual(result),
);

it.each<[what: string, files: Record<string, string>, select: string]>([
  ["one of two keys", trips, "count(*) FROM trips t JOIN stops s ON t.stop_id = s.stop_id"],
  ["one of two keys in USING", trips, "count(*) FROM trips JOIN stops USING (stop_id)"],
  ["another unit", trips, "count(*) FROM t WHERE duration_minutes > 100"],
  ["a number for which nothing speaks", trips, "avg(age) FROM t"],
  ["prices for an amount", sales, "sum(revenue) FROM t"],
  ["a maximum for a minimum", sales, "avg(temp_min) FROM t"],
  ["a category for a month", sales, "month, count(*) FROM t GROUP BY 1"],
  ["a word that only has the same letters", { "m.csv": "kwh,cost\n1,2\n" }, "sum(consumption) FROM t"],
  ["a column of a table that the query does not name", library, "genre, sum(fine) FROM loans GROUP BY 1"],
  ["a column of the other table of a join", library, "l.genre FROM loans l JOIN titles USING (title_no)"],
  ["the opposite by a prefix", { "m.csv": "attended,n\n1,2\n" }, "sum(unattended) FROM t"],
  ["the opposite by another prefix", { "m.csv": "decryptions,n\n1,2\n" }, "sum(encryptions) FROM t"],
  ["the opposite by a suffix", { "m.csv": "contactless,n\n1,2\n" }, "sum(contact) FROM t"],
  ["the opposite by a word", { "m.csv": "not_delivered,n\n1,2\n" }, "sum(delivered) FROM t"],
  ["one of two numbers", claims, "avg(score) FROM t"],
])("does not guess %s", async (_, files, select) =>
  expect(await rows(files, `SELECT ${select}`)).toMatch(/Binder Error[^]*table /),
);

it("guesses the table that is left and its key, unless two tables or none have the query's columns", async () => {
  const sql = "SELECT genre, sum(fine) FROM loans JOIN books USING (book_id) GROUP BY 1 ORDER BY 1";
  expect(await reply(library, sql)).toMatch(
    /^in doubt: books was read as titles, loans.book_id as loans.title_no, books.book_id as books.title_no\. [^]*art \| 11/,
  );
  expect(await rows({ ...library, "films.csv": "title_no,genre\n7,war\n" }, sql)).toMatch(/no table "books"/);
  expect(await rows(library, "SELECT count(*) FROM loans JOIN books USING (book_id)")).toMatch(/no table "books"/);
});

it.each(["sqlite_master", "duckdb_views", "pg_class", "'other.csv'"])("guesses no table for %s", async (table) =>
  expect(await rows(claims, `SELECT name FROM ${table}`)).toContain("There is no table"),
);

it.each([
  ["sum(kg) FROM t WHERE id = 'a'", /has 3 duplicate rows .*counted as 1 of the matching rows/],
  ["sum(kg) FROM t WHERE id = 'c'", /^computed.*no duplicate rows(?![^]*duplicate)/],
  ["sum(kg) FROM (SELECT DISTINCT * FROM t)", /^computed(?![^]*duplicate)/],
  ["count(DISTINCT id) FROM t", /^computed(?![^]*duplicate)/],
  ["sum(kg) FROM (FROM t)", /has 3 duplicate rows .*may bear on the result/],
])("speaks of duplicate rows only if they bear on %s", async (select, said) => {
  const files = { "twice.csv": "id,kg\na,1\na,1\nb,2\nb,2\nb,2\nc,9\n" };
  expect(await reply(files, `SELECT ${select}`)).toMatch(said);
});

it("does not take two rows with one hash for duplicates", async () => {
  const text =
    "day,shop,no,who,n,fee\n2025-03-27,Quayside,20984,student,23,0\n2025-04-27,Quayside,20874,student,23,0\n";
  expect(await reply({ "alike.csv": text }, "SELECT count(*) FROM t")).toContain("no duplicate rows");
});

it("marks the columns that have empty cells when a query fails", async () => {
  expect(await rows({ "gaps.csv": "a,b\n1,2\n3,\n" }, "SELECT c FROM t")).toMatch(
    /a BIGINT: 1\s+b BIGINT, some empty: 2/,
  );
  expect(await rows(charges, "SELECT a, b FROM t")).toContain("outcome.reason VARCHAR, some empty: expired");
});

it("states every guess in the first line and lists the other columns, but adds nothing for a respelling", async () => {
  expect(await reply(claims, "SELECT department, sum(amount) FROM t GROUP BY 1")).toMatch(
    /^in doubt: department was read as Dept, amount as PaidAmt\. [^]*Other columns: Name, Held\./,
  );
  expect(await reply(claims, "SELECT sum(paid_amt) FROM t")).toMatch(/^computed(?![^]*Other columns)/);
});

it("does not read a value as its opposite", async () => {
  const files = { "m.csv": "state,n\navailable,1\navailable,2\nlost,3\n" };
  expect(await rows(files, "SELECT count(*) FROM t WHERE state = 'unavailable'")).toEqual([[0]]);
});

it("lists the values of every category when a struct's field matches no row", async () => {
  const sql = "SELECT count(*) FROM t WHERE outcome.state = 'expired'";
  const { stdout } = await box.cli(["ask", "--sql", sql, "-"], { stdin: charges["charges.jsonl"] });
  expect(stdout).toContain("outcome.state is failed | settled; outcome.reason is expired");
});

it("lists the values of a category that a guessed query compares", async () => {
  const sql = "SELECT sum(amount) FROM t WHERE status = 'failed'";
  const { stdout } = await box.cli(["ask", "--sql", sql, "-"], {
    stdin: "state,paid_amt\nfailed,1\nfailed,2\nlost,3\n",
  });
  expect(stdout).toContain("In the first rows, state is failed | lost.");
});

it("lists a struct's fields with their values when a query fails", async () =>
  expect(await rows(charges, "SELECT a, b FROM t")).toMatch(
    /total.cents BIGINT: 100[^]*outcome.state VARCHAR: failed \| settled/,
  ));

it("lists the columns of records whose keys are odd", async () => {
  const files = { "odd.jsonl": lines([{ r: { "": 1, 'a "b".c': { r: [2] } }, none: {}, mixed: [1, { a: 1 }] }]) };
  expect(await rows(files, "SELECT weight FROM t")).toMatch(/"weight" not found[^]*mixed/);
});
