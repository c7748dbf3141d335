// Questions on real material, with model-labelled answers. A null answer means that the material does not hold one.
// The cases at even places of each list were used for tuning. Those at odd places were kept aside.
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { shared } from "../../test/support/scratch.ts";
import { unpack } from "../support/packages.ts";

type Answer = RegExp | null;

/** Questions of the document benchmark, by id. */
const DOCUMENTS: Array<[id: string, answer: Answer, otherQuestion?: string]> = [
  ["fb-08286", /11,?588/],
  ["fb-04700", /32,?780/],
  ["mm-0097", /voice assistant/i],
  ["mm-0132", /873655/],
  ["mm-0454", /73\.2/],
  ["mm-0456", /15\.9/],
  ["mm-0585", /312-0292/],
  ["mm-0588", /lnahmiash@/i],
  ["mm-0383", /Department of Health/i],
  ["mm-0387", /Rick Scott/i],
  ["mm-1023", /253\.3/],
  ["mm-1024", /714\.3/],
  ["mm-1053", /3\.0/],
  ["mm-1054", /8\.8/],
  ["mm-1021", /1,?902,?216/],
  ["mm-0820", /538/],
  ["mm-0082", /PKG/],
  ["mm-0561", /YOLACT/i],
  ["mm-1024", null, "How much did Netflix spend on advertising in Japan in 2015?"],
  ["mm-1054", null, "How many Kindle devices did Amazon sell in 2017?"],
  ["mm-0454", null, "What score did Claude achieve in MMLU Physics?"],
  ["mm-0132", null, "What is the weekly fee at The Limes Residential Home?"],
  ["mm-0097", null, "What is the retail price of the watch in euros?"],
  ["mm-0680", null, "What is the monthly rent of a room in the student hostel?"],
];

/** Logs of the log benchmark. Without a question, the case asks why the build failed. */
const LOGS: Array<[id: string, answer: Answer, question?: string]> = [
  ["travis-374263682", /Failed to show text document|editorCommand/],
  ["travis-563381753", /invalid (?:argument|reference)/],
  ["travis-555401307", /values differ|file1\.Tests/],
  ["travis-345084081", /never defined/],
  ["travis-564856230", /addFailed|ClusterShardingMessageSerializer/],
  ["travis-374779992", /longer than 80/],
  ["travis-567144565", /use-after-free/],
  ["travis-566352197", /libproc/],
  ["travis-232608427", /No such hash/],
  ["travis-547593737", /solver-problems|format description|testIntegration/],
  ["travis-92807014", /No Rakefile/],
  ["travis-567152415", /TimeoutException|trailing headers/],
  ["travis-360624245", /404|NotFound/],
  ["travis-550968986", /Undocumented/i],
  ["travis-563381753", null, "Which PostgreSQL query timed out?"],
  ["travis-345084081", null, "What percentage of lines did the tests cover?"],
  ["travis-566352197", null, "Which test failed with a data race?"],
  ["travis-92807014", null, "How many tests failed an assertion?"],
];

/** On the source of Express 4.21.2. */
const CODE: Array<[file: string, question: string, answer: Answer]> = [
  ["response", "Which status code does a redirect use by default?", /302/],
  ["application", "What is the default subdomain offset?", /\b2\b/],
  ["application", "Which query parser is set by default?", /extended/],
  ["application", "What is the default name of the JSONP callback?", /^\W*callback\W*$|['"`]callback['"`]|is callback/],
  ["router/index", "After how many synchronous layers does the router defer to setImmediate?", /100/],
  ["router/index", "Which header does the automatic OPTIONS response set?", /Allow/],
  ["request", "Which header does req.xhr look at?", /X-Requested-With/i],
  ["request", "Which header gives the protocol behind a trusted proxy?", /X-Forwarded-Proto/i],
  ["response", "Which error is thrown for a signed cookie without a secret?", /cookieParser/],
  ["application", "In which environment is the view cache enabled?", /production/],
  ["router/layer", "Which status does a parameter that cannot be decoded get?", /400/],
  ["response", "Which status does res.format give when no type matches?", /406/],
  ["view", "What error is thrown when there is no default engine and no extension?", /No default engine/],
  ["response", "For which status codes does res.send strip the body and its headers?", /204[^]*304|304[^]*204/],
  ["response", "How many times does res.sendFile retry after a failed read?", null],
  ["application", "What is the default request timeout in milliseconds?", null],
  ["router/index", "What is the maximum number of routes that a router accepts?", null],
  ["request", "Which header does the rate limiter read?", null],
  ["utils", "Which gzip level is used to compress a body?", null],
  ["view", "How large can the cache of rendered views grow?", null],
];

/** On tables of vega-datasets 2.8.1. */
const TABLES: Array<[file: string, question: string, answer: Answer]> = [
  ["seattle-weather", "What percentage of days had snow as their weather?", /\b1\.7[78]|\b1\.8\b/],
  ["birdstrikes", "What percentage of strikes happened at night?", /\b33\.6/],
  ["seattle-weather", "On which date was the gap between the maximum and minimum temperature widest?", /2012-09-07/],
  ["seattle-weather", "On how many days did the maximum exceed the minimum temperature by more than 15?", /\b76\b/],
  ["seattle-weather", "On how many days of 2014 did any precipitation fall?", /\b150\b/],
  ["seattle-weather", "On how many days did the minimum temperature drop below freezing, that is 0?", /\b72\b/],
  ["airports", "Which airport lies furthest north?", /BRW|Wiley Post/],
  ["airports", "How many airports have the word Municipal in their name?", /\b967\b/],
  ["airports", "How many more airports does TX have than FL?", /\b109\b/],
  ["stocks", "What is the difference between IBM's highest and lowest price?", /\b77\.3/],
  ["birdstrikes", "Which origin state has the second most strikes?", /California/],
  ["birdstrikes", "How many strikes led to a repair that cost anything?", /\b178\b/],
  ["stocks", "In how many months did AAPL close over 100?", /\b31\b/],
  ["seattle-weather", "How windy is a foggy day on average?", /\b2\.48|\b2\.5\b/],
  ["seattle-weather", "What was the average humidity in 2013?", null],
  ["airports", "How many passengers used the airports of TX?", null],
  ["stocks", "What was the total trading volume of MSFT?", null],
  ["birdstrikes", "How many people were injured in Texas?", null],
];

const jsonLines = (path: string) =>
  new Map(
    readFileSync(path, "utf8")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line))
      .map((row) => [row.id, row]),
  );

/** Puts the material into `folder`, and gives the cases of one half in the format of `benchmark --cases`. */
export function writeCases(folder: string, half: "tuning" | "aside") {
  const copied = (set: string, id: string) => {
    const row = jsonLines(join(shared, "benchmarks", set, "cases.jsonl")).get(id);
    mkdirSync(folder, { recursive: true });
    copyFileSync(join(shared, "benchmarks", set, row.file), join(folder, basename(row.file)));
    return { file_paths: [basename(row.file)], task: row.question };
  };
  unpack("express", "4.21.2", join(folder, "express"), ["lib"]);
  unpack("vega-datasets", "2.8.1", join(folder, "vega"), [...new Set(TABLES.map(([file]) => `data/${file}.csv`))]);

  const asked = (tool: string, args: object, answer: Answer) => ({ tool, args, answer: answer?.source ?? null });
  const lists = [
    DOCUMENTS.map(([id, answer, task]) =>
      asked("summarize_context", { ...copied("documents", id), ...(task && { task }) }, answer),
    ),
    LOGS.map(([id, answer, task]) =>
      asked(task ? "summarize_context" : "analyze_test_output", { ...copied("logs", id), task }, answer),
    ),
    CODE.map(([file, task, answer]) => asked("analyze_code", { file_paths: [`express/lib/${file}.js`], task }, answer)),
    TABLES.map(([file, task, answer]) =>
      asked("summarize_context", { file_paths: [`vega/data/${file}.csv`], task }, answer),
    ),
  ];
  const cases = lists.flatMap((list) => list.filter((_, at) => at % 2 === (half === "tuning" ? 0 : 1)));
  const path = join(folder, `${half}.jsonl`);
  writeFileSync(path, cases.map((each) => JSON.stringify(each)).join("\n"));
  return path;
}
