import { expect, it } from "vitest";
import { agree, takesOtherColumn } from "../../../src/domain/tables/model-prompts.ts";

it.each([
  ["SELECT avg(net_generation) FROM t", "What was the average price?", true],
  ['SELECT SUM(t."Cost Total") FROM t', "How many were injured?", true],
  ["SELECT avg(net_generation) FROM t", "How much was generated on average?", false],
  ["SELECT max(temp_max) - min(wind) FROM t", "The temperature, less how windy it was?", false],
  ["SELECT sum(qty * price), count(*) FROM t", "What was the revenue?", false],
])("%s for %j takes another column: %s", (sql, task, isOther) => expect(takesOtherColumn(sql, task)).toBe(isOther));

it("compares two results by their values alone", () => {
  const result = (...rows) => ({ rows, size: rows.length });
  const byCity = result({ city: "Oslo", n: 0.1 + 0.2 }, { city: "Rome", n: 2 });
  expect(agree(byCity, result({ total: 2 }, { total: 0.3 }))).toBe(true);
  expect(agree(byCity, result({ city: "Oslo", n: 1 }, { city: "Rome", n: 2 }))).toBe(false);
  expect(agree(byCity, result())).toBe(false);
});
