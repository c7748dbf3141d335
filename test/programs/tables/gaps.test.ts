import { expect, it } from "vitest";
import { tableServer } from "../../support/table-server.ts";
import { ORDERS } from "../../support/tables.ts";

const { ask } = tableServer();
const orders = { "orders.csv": ORDERS };

it.each([
  ["price > 15", true],
  ["qty * price NOT BETWEEN 1 AND 50", true],
  ["qty > 5", false],
  ["price > 15 OR price IS NULL", false],
  ["coalesce(price, 0) < 15", false],
  ["price IS DISTINCT FROM 15", false],
])("says how many rows lack a number only if that fails them in %s", async (condition, isSaid) => {
  const { uncertainties = [] } = await ask(orders, { sql: `SELECT count(*) FROM t WHERE ${condition}` });
  expect(uncertainties.includes("price is empty in 1 row of orders, which no comparison matches.")).toBe(isSaid);
});
