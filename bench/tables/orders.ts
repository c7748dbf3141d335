import { closeSync, openSync, writeSync } from "node:fs";

const REGIONS = ["North", "South", "East", "West", "Central"];
const NOTES = ["", "", "gift", "left at door", '"fragile, handle with care"', '"said ""urgent"""', "repeat order"];
const DAY_MS = 86_400_000;

const german = (cents: number) =>
  (cents / 100)
    .toFixed(2)
    .replace(".", ",")
    .replace(/\B(?=(?:\d{3})+,)/g, ".");

/**
 * Writes a seeded table of orders of about `bytes`, and returns its row count and its exact sum of amounts.
 * A messy one has a title, semicolons, amounts such as `1.234,50` and, unless told otherwise, a last row of totals.
 */
export function writeOrders(file: string, bytes: number, isMessy = false, hasTotal = isMessy) {
  let seed = 1;
  const below = (limit: number) => (seed = (seed * 48_271) % 2_147_483_647) % limit;
  const days = Array.from({ length: 1500 }, (_, day) =>
    new Date(Date.UTC(2020, 0, 1) + day * DAY_MS).toISOString().slice(0, 10),
  );
  const fd = openSync(file, "w");
  let [rows, cents] = [0, 0];
  const separator = isMessy ? ";" : ",";
  const header = "order_id date customer region product quantity amount note".replaceAll(" ", separator);
  let written = writeSync(fd, `${isMessy ? "Orders\n\n" : ""}${header}\n`);
  while (written < bytes) {
    const lines = Array.from({ length: 1000 }, () => {
      const amount = below(500_000);
      cents += amount;
      return [
        String(++rows).padStart(9, "0"),
        days[below(days.length)],
        `customer${below(1_000_000)}@example.com`,
        REGIONS[below(REGIONS.length)],
        `Product ${below(200)}`,
        1 + below(20),
        isMessy ? german(amount) : (amount / 100).toFixed(2),
        NOTES[below(NOTES.length)],
      ].join(separator);
    });
    written += writeSync(fd, `${lines.join("\n")}\n`);
  }
  if (hasTotal) writeSync(fd, `Summe;;;;;;${german(cents)};\n`);
  closeSync(fd);
  return { rows, sum: cents / 100 };
}
