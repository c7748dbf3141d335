import { brokenJsonpath, elementpathLog, JSONPATH_TESTS, postalMimeLog, tinyexprLog } from "../failures.ts";
import { incident } from "../incident.ts";
import { manual, npmFile } from "../packages.ts";
import { checkout, release } from "../repositories.ts";
import { freightExport, freightFiles } from "../tables.ts";
import { figure, type Task } from "../task.ts";

export const tasks: Task[] = [
  {
    kind: "failure",
    tuned: true,
    prompt: "CI went red on my branch, and the log is in ci.log. What failed, and why?",
    material: elementpathLog("pytest", "ROUND_HALF_DOWN", "ROUND_HALF_UP"),
    expected: [/round/i, /negative|-9\.5/i, /locale/i],
  },
  {
    kind: "failure",
    tuned: true,
    prompt: "Why did the job in ci.log fail? Tell me which function I should look at.",
    material: tinyexprLog("ret = te_eval(n);\n        te_free(n);", "te_free(n);\n        ret = te_eval(n);"),
    expected: [/use.after.free/i, /te_interp/],
  },
  {
    kind: "failure",
    tuned: true,
    prompt: "Lots of tests fail in ci.log. Is it one problem or several, and where is it?",
    material: postalMimeLog("spec", "src/mime-node.js", "parsed.params.charset", "parsed.parameters.charset"),
    expected: [/charset/, /mime-node|getTextContent/],
  },
  {
    kind: "failure",
    tuned: true,
    prompt: `Run the tests (${JSONPATH_TESTS}) and tell me what in the source makes them fail.`,
    material: brokenJsonpath("jsonpath/pointer.py", '.replace("~0", "~") for p in s.split', " for p in s.split"),
    expected: [/pointer\.py/, /~0/, /_parse|\b111\b/],
  },
  {
    kind: "pdf",
    tuned: true,
    prompt:
      "According to glpk.pdf, how long may the MIP solver's proximity search run by default, and which parameter sets that?",
    material: manual("glpk"),
    expected: [/ps.tm.lim/, /60,?000|60 s/],
  },
  {
    kind: "pdf",
    tuned: true,
    prompt: "In glpk.pdf, what ways of backtracking can branch-and-cut use, and which is the default?",
    material: manual("glpk"),
    expected: [
      /DFS|depth/i,
      /BFS|breadth/i,
      /BPH|projection/i,
      /default[^]{0,60}(BLB|local bound)|(BLB|local bound)[^]{0,60}default/i,
    ],
  },
  {
    kind: "pdf",
    tuned: true,
    prompt:
      "We build R on an old server. What does R-admin.pdf say it needs in stack size and open files, and what is the oldest libcurl that will do?",
    material: manual("R-admin"),
    expected: [/8 ?MB/i, figure("256"), /7\.28/],
  },
  {
    kind: "pdf",
    tuned: true,
    prompt:
      "From R-admin.pdf: what paper size does R use unless told otherwise, how do I change it, and what else can it be?",
    material: manual("R-admin"),
    expected: [/a4/i, /R_PAPERSIZE/, /legal/, /executive/],
  },
  {
    kind: "table",
    tuned: true,
    prompt: "In countries.json, how many African countries are landlocked, and what is their total area?",
    material: npmFile("world-countries", "5.1.0", "countries.json"),
    expected: [figure("16"), figure("8598482")],
  },
  {
    kind: "table",
    tuned: true,
    prompt: "report.csv is our shipment export. What were we charged in total for shipments that got lost in March?",
    material: freightExport(11, "report.csv", ";", "utf8"),
    expected: [figure("229566.2")],
  },
  {
    kind: "table",
    tuned: true,
    prompt: "Using shipments.csv and depots.csv, which region had the most returned shipments, and how many?",
    material: freightFiles(12),
    expected: [/Iberia/, figure("1423")],
  },
  {
    kind: "locate",
    tuned: true,
    prompt:
      "Bug report: with the XPath 3.0 parser, `Q{}item` selects nothing, though plain `item` works and so does `Q{http://x}item`. Where should this be fixed?",
    material: checkout("sissaschool/elementpath", "008d44268238e37f475d869d2323633ce5b94427"),
    expected: [/_xpath1_operators/, /nud_namespace_uri|\b2(79|80)\b/],
  },
  {
    kind: "locate",
    tuned: true,
    prompt: String.raw`A user says that eight-digit escapes such as \U0001F600 in JSON text are left as they are, while four-digit ones are turned into characters. Which function needs the fix?`,
    material: checkout("sissaschool/elementpath", "0f778b0c6069598330623a4252b3d8bfd57b5e8a"),
    expected: [/unescape_json_string/],
  },
  {
    kind: "locate",
    tuned: true,
    prompt:
      "Issue: `0 0 * * 5#L` gives the last Friday of the month, but `0 0 * * 5L` does not. Which function should handle that?",
    material: checkout("Hexagon/croner", "17343df863a711dcce75ed7eb239ab2d7fc473f7"),
    expected: [/extractNth/],
  },
  {
    kind: "locate",
    tuned: true,
    prompt:
      "On Node, but not on Deno, jobs with a timezone come out a day off when the local time is just after midnight. Where is the bug?",
    material: checkout("Hexagon/croner", "12d805f8ea8800e6b7472b09d121ea8d59d36245"),
    expected: [/toTZ|getTimezoneOffset/, /24|h23/],
  },
  {
    kind: "trace",
    tuned: true,
    prompt:
      "Walk me through what happens from scheduling a job to my callback being called. What is the longest that one timer waits, and where is an overlapping run held back?",
    material: checkout("Hexagon/croner"),
    expected: [/_checkTrigger/, /\b_trigger/, /30/, /protect/],
  },
  {
    kind: "trace",
    tuned: true,
    prompt:
      "What happens when a string function is given a collation whose locale is not installed? I want the class that deals with it, the error code, and any fallback.",
    material: checkout("sissaschool/elementpath"),
    expected: [/CollationManager/, /FOCH0002/, /en_US/],
  },
  {
    kind: "trace",
    tuned: true,
    prompt: "I want to change the signature of match_wildcard. List every call in the library, with its file and line.",
    material: checkout("sissaschool/elementpath"),
    expected: [/pathnodes/, ...["121", "395", "518", "964", "1307", "1480"].map((line) => new RegExp(line))],
  },
  {
    kind: "trace",
    tuned: true,
    prompt: "Which commit introduced the sloppyRanges option, when, and what for?",
    material: checkout("Hexagon/croner"),
    expected: [/6b42ad3|#327/, /2025/, /strict|vixie/i],
  },
  {
    kind: "review",
    tuned: true,
    prompt:
      "We are about to publish HEAD. Review what changed since the tag `released`: which cron patterns that worked before will now be rejected or mean something else?",
    material: release(
      "Hexagon/croner",
      "364a3074c2642b903eaf26e96f4bc197e3eaa6bc",
      "d3f013b83012fa49659256ac615ada4250e6d6cb",
    ),
    expected: [/sloppyRanges|step/i, /\?[^]{0,200}(wildcard|\*)/],
  },
  {
    kind: "incident",
    tuned: true,
    prompt:
      "Customers could not check out for a while this morning. From gateway.log, shop.log and host.log: when did it start and end, and what caused it?",
    material: incident({
      seed: 13,
      route: "/api/checkout",
      status: 504,
      from: "09:41:20",
      until: "09:58:05",
      symptom: "query cancelled: statement timeout",
      events: {
        "09:12:44": "deploy[5120]: released search-indexer 4.18.0",
        "09:41:12":
          "migrate[5377]: applying 0142_orders_add_gift_note: ALTER TABLE orders ALTER COLUMN note TYPE text USING note::text",
        "09:58:04": "migrate[5377]: applied 0142_orders_add_gift_note in 1012 s",
        "10:30:02": "deploy[5902]: released storefront 2.7.1",
      },
    }),
    expected: [/0?9:41/, /0?9:5[78]/, /0142|gift_note|ALTER TABLE/i],
  },
];
