import { best, count, distinct, inPeriod, mean, type Question, type Rows, sum, where } from "./answers.ts";

/** Model-written questions on the table of `writeOrders`. */
export function onOrders(all: Rows): Question[] {
  const region = (name: string) => where(all, "region", name);
  const amount = (rows: Rows) => sum(rows, "amount");
  const customer = all[100]!.customer!;
  return [
    ["What is the total amount in the North region?", amount(region("North"))],
    ["How many orders came from the West?", region("West").length],
    ["What is the average quantity in the South?", mean(region("South"), "quantity")],
    ["Which region has the highest total amount?", best(all, "region", amount)],
    ["Which product was ordered most often?", best(all, "product", count)],
    ["Which month had the highest total amount?", best(all, "date", amount, 7)],
    ["What was the total amount in 2022?", amount(inPeriod(all, "date", "2022"))],
    ["How many orders were placed in March 2021?", inPeriod(all, "date", "2021-03").length],
    ["How many orders have a quantity over 15?", where(all, "quantity", (cell) => Number(cell) > 15).length],
    ["How many orders are not from the East?", all.length - region("East").length],
    ["How many distinct products are there?", distinct(all, "product")],
    ["Show the 3 orders with the largest amount.", best(all, "order_id", amount)],
    ["How many orders have no note?", where(all, "note", "").length],
    [`What is the total amount for ${customer}?`, amount(where(all, "customer", customer))],
  ];
}
