import { best, count, distinct, inPeriod, max, mean, type Question, type Rows, sum, where } from "./answers.ts";

const over = (limit: number) => (cell: string) => cell !== "" && Number(cell) > limit;
const under = (limit: number) => (cell: string) => cell !== "" && Number(cell) < limit;

/** Model-written questions on tables of vega-datasets. Many are traps: a near miss would give a wrong figure. */
export const ON_PUBLIC_TABLES: Record<string, (all: Rows) => Question[]> = {
  "airports.csv": (all) => [
    ["How many airports are in TX?", where(all, "state", "TX").length],
    ["Which state has the most airports?", best(all, "state", count)],
    ["How many cities in CA have an airport?", distinct(where(all, "state", "CA"), "city")],
    ["How many airports are outside the USA?", where(all, "country", (cell) => cell !== "USA").length],
    ["How many airports have a latitude above 60?", where(all, "latitude", over(60)).length],
    [
      "How many international airports are in FL?",
      where(where(all, "state", "FL"), "name", (cell) => /Int(ernationa)?l/.test(cell)).length,
    ],
    ["Which airport is furthest north?", best(all, "iata", (rows) => max(rows, "latitude"))],
    ["What is the average number of airports per state?", null],
  ],
  "birdstrikes.csv": (all) => {
    const texas = where(all, "Origin State", "Texas");
    return [
      ["How many strikes happened at night in Texas?", where(texas, "Time of day", "Night").length],
      ["What was the total repair cost in 1995?", sum(inPeriod(all, "Flight Date", "1995"), "Cost Repair")],
      ["Which phase of flight has the most strikes?", best(all, "Phase of flight", count)],
      ["Which year had the highest total cost?", best(all, "Flight Date", (rows) => sum(rows, "Cost Total $"), 4)],
      ["What is the average speed during Climb?", mean(where(all, "Phase of flight", "Climb"), "Speed IAS in knots")],
      ["How many strikes in Texas caused no damage?", where(texas, "Effect Amount of damage", "None").length],
      ["How many different species were hit in Texas?", distinct(texas, "Wildlife Species")],
      ["Which state had the second most strikes?", null],
      ["What fraction of strikes in Texas were at night?", null],
      ["How many airports in Texas reported strikes?", distinct(texas, "Airport Name")],
    ];
  },
  "weather.csv": (all) => {
    const seattle = where(all, "location", "Seattle");
    return [
      ["How many days had snow?", distinct(where(all, "weather", "snow"), "date")],
      ["How many rainy days were there in Seattle?", where(seattle, "weather", "rain").length],
      ["Total precipitation in Seattle in 2014", sum(inPeriod(seattle, "date", "2014"), "precipitation")],
      ["What was the highest temp_max in New York?", max(where(all, "location", "New York"), "temp_max")],
      ["What is the most common weather in Seattle?", best(seattle, "weather", count)],
      ["Which weather has the highest wind?", best(all, "weather", (rows) => max(rows, "wind"))],
      ["How many days in Seattle had a temp_min below 0?", where(seattle, "temp_min", under(0)).length],
      ["Average wind in Seattle in winter", null],
      ["What is the average humidity in Seattle?", null],
      ["How many consecutive days of rain did Seattle have?", null],
      ["How much more precipitation did New York get than Seattle?", null],
    ];
  },
  "disasters.csv": (all) => {
    const floods = where(all, "Entity", "Flood");
    return [
      ["How many deaths did floods cause?", sum(floods, "Deaths")],
      ["Which year had the most deaths from Flood?", Number(best(floods, "Year", (rows) => sum(rows, "Deaths")))],
      ["Total deaths from Flood since 2000", sum(where(floods, "Year", over(1999)), "Deaths")],
      ["Total deaths in 2010", sum(where(where(all, "Year", "2010"), "Entity", "All natural disasters"), "Deaths")],
      ["How many earthquakes were there?", null],
      ["Average deaths per decade from Drought", null],
    ];
  },
  "flights-airport.csv": (all) => [
    ["How many flights left from ATL?", sum(where(all, "origin", "ATL"), "count")],
    ["Total count with destination SFO", sum(where(all, "destination", "SFO"), "count")],
    ["Which origin has the most flights?", best(all, "origin", (rows) => sum(rows, "count"))],
    ["Which origin has the most destinations?", best(all, "origin", (rows) => distinct(rows, "destination"))],
  ],
  "gapminder-health-income.csv": (all) => [
    ["Which country has the highest income?", best(all, "country", (rows) => max(rows, "income"))],
    ["Which region has the largest total population?", best(all, "region", (rows) => sum(rows, "population"))],
    ["How many countries have a population over 100 million?", where(all, "population", over(1e8)).length],
    ["Average health in south_asia", mean(where(all, "region", "south_asia"), "health")],
    ["How many countries in america have above-average income?", null],
    ["Which region has the highest population density?", null],
  ],
  "la-riots.csv": (all) => [
    ["How many victims were Female?", where(all, "gender", "Female").length],
    ["What was the average age of Latino victims?", mean(where(all, "race", "Latino"), "age")],
    ["How many people were younger than 18?", where(all, "age", under(18)).length],
    [
      "How many Male teenagers died?",
      where(where(where(all, "gender", "Male"), "age", under(20)), "age", over(12)).length,
    ],
    ["How many people were Black or Asian?", where(all, "race", (cell) => /Black|Asian/.test(cell)).length],
    ["How many people were Female or Asian?", null],
  ],
  "stocks.csv": (all) => {
    const apple = where(all, "symbol", "AAPL");
    return [
      [
        "Average price of AAPL in 2008",
        mean(
          where(apple, "date", (cell) => cell.endsWith("2008")),
          "price",
        ),
      ],
      ["Which symbol reached the highest price?", best(all, "symbol", (rows) => max(rows, "price"))],
      ["Which symbol had the largest price increase?", null],
      ["What was the maximum price of AAPL?", max(apple, "price")],
      ["What is the total return of MSFT?", null],
    ];
  },
  "zipcodes.csv": (all) => [
    ["How many zip codes does NY have?", where(all, "state", "NY").length],
    ["Which state has the most counties?", best(all, "state", (rows) => distinct(rows, "county"))],
    ["How many states have a city named Springfield?", distinct(where(all, "city", "Springfield"), "state")],
    ["How many states have more than 1000 zip codes?", null],
  ],
};
