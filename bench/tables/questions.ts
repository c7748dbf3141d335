import Papa from "papaparse";

type Order = Record<"order_id" | "date" | "customer" | "region" | "product" | "quantity" | "amount" | "note", string>;

const sum = (orders: Order[], column: keyof Order = "amount") =>
  orders.reduce((total, order) => total + Number(order[column]), 0);

const best = (orders: Order[], key: (order: Order) => string, figure: (group: Order[]) => number) =>
  [...Map.groupBy(orders, key)].sort(([, a], [, b]) => figure(b) - figure(a))[0]![0];

/** Model-written questions on the table of `writeOrders`, each with what its result's first row must hold. */
export function questionsOn(csv: string): Array<[task: string, expected: string | number]> {
  const all = Papa.parse<Order>(csv, { header: true, skipEmptyLines: true }).data;
  const inRegion = (name: string) => all.filter(({ region }) => region === name);
  const inPeriod = (start: string) => all.filter(({ date }) => date.startsWith(start));
  const { customer } = all[100]!;
  return [
    ["What is the total amount in the North region?", sum(inRegion("North"))],
    ["How many orders came from the West?", inRegion("West").length],
    ["What is the average quantity in the South?", sum(inRegion("South"), "quantity") / inRegion("South").length],
    ["Which region has the highest total amount?", best(all, ({ region }) => region, sum)],
    [
      "Which product was ordered most often?",
      best(
        all,
        ({ product }) => product,
        ({ length }) => length,
      ),
    ],
    ["Which month had the highest total amount?", best(all, ({ date }) => date.slice(0, 7), sum)],
    ["What was the total amount in 2022?", sum(inPeriod("2022"))],
    ["How many orders were placed in March 2021?", inPeriod("2021-03").length],
    ["How many orders have a quantity over 15?", all.filter(({ quantity }) => Number(quantity) > 15).length],
    ["How many orders are not from the East?", all.length - inRegion("East").length],
    ["How many distinct products are there?", new Set(all.map(({ product }) => product)).size],
    ["Show the 3 orders with the largest amount.", best(all, ({ order_id }) => order_id, sum)],
    ["How many orders have no note?", all.filter(({ note }) => note === "").length],
    [`What is the total amount for ${customer}?`, sum(all.filter((order) => order.customer === customer))],
  ];
}
