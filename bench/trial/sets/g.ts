import { ciLog, planted, SANITIZED, withModules } from "../failures.ts";
import { incident } from "../incident.ts";
import { debianSource, manual, npmFile, npmRelease } from "../packages.ts";
import { checkout, release } from "../repositories.ts";
import { pharmacy } from "../rows.ts";
import { exported, sqlite } from "../tables.ts";
import { figure, type Task } from "../task.ts";

const SERIALIZER_MODULES = {
  "@fastify/merge-json-schemas": "0.2.1",
  ajv: "8.17.1",
  "ajv-formats": "3.0.1",
  dequal: "2.0.3",
  "fast-deep-equal": "3.1.3",
  "fast-uri": "3.0.6",
  "json-schema-ref-resolver": "2.0.1",
  "json-schema-traverse": "1.0.0",
  "require-from-string": "2.0.2",
  rfdc: "1.4.1",
};
/** The tests that are left out need more packages. */
const SERIALIZER_TESTS = "$(grep -L -e is-my-json-valid -e typebox -e webpack test/*.test.js)";

export const tasks: Task[] = [
  {
    kind: "failure",
    tuned: true,
    prompt: "Several unrelated-looking tests fail in ci.log. Is there one cause behind them, and where is it?",
    material: ciLog(
      planted(debianSource("python-bitstring=3.1.7-2"), {
        file: "bitstring.py",
        line: 1748,
        right: "- 1",
        wrong: "+ 1",
      }),
      ["python3 -m compileall .", "cd test && python3 -m pytest -v"],
    ),
    expected: [/_setse|\b1748\b/],
  },
  {
    kind: "failure",
    tuned: true,
    prompt: "All four variants of the test build fail in ci.log. Which test is it, and what in the library is wrong?",
    material: ciLog(planted(debianSource("jsmn=1.1.0-2"), { file: "jsmn.h", line: 109, right: ">=", wrong: ">" }), [
      "gcc -v",
      `make -k test CFLAGS="${SANITIZED}"`,
    ]),
    expected: [/smaller number|nomem/i, /jsmn_alloc_token|\b109\b/],
  },
  {
    kind: "failure",
    tuned: true,
    prompt: "The release is held up by ci.log. Which tests fail, and how does the output differ from what they expect?",
    material: ciLog(
      withModules(
        planted(npmRelease("fast-json-stringify", "6.0.1"), {
          file: "lib/serializer.js",
          line: 85,
          right: "19",
          wrong: "16",
        }),
        SERIALIZER_MODULES,
      ),
      ["node -p process.versions", `node --test --test-concurrency=1 --test-reporter=spec ${SERIALIZER_TESTS}`],
    ),
    expected: [/\btime\b/i, /seconds|01:03:25/i, /standalone/i],
  },
  {
    kind: "failure",
    tuned: true,
    prompt:
      "Users say that some tables look off since yesterday. Run python3 -m pytest -v test and track down the cause.",
    material: planted(debianSource("python-tabulate=0.8.9-1"), {
      file: "tabulate.py",
      line: 710,
      right: " - 1",
      wrong: "",
    }),
    expected: [/_afterpoint/],
  },
  {
    kind: "pdf",
    tuned: true,
    prompt:
      "I want results that match ordinary doubles exactly, tiny numbers included. Which settings and which extra call does mpfr.pdf say that I need?",
    material: manual("mpfr"),
    expected: [figure("53"), figure("1073"), figure("1024"), /subnormalize/],
  },
  {
    kind: "pdf",
    tuned: true,
    prompt:
      "In mpfr.pdf, if I print a number with %Rf or %Rg and give no precision, how many digits do I get? And with %Re?",
    material: manual("mpfr"),
    expected: [
      /\b6\b|\bsix\b/i,
      /read(ing)?.(it.)?back|original|exact|recover|round.trip|log ?\(?(10|2)|get_str_ndigits/i,
    ],
  },
  {
    kind: "pdf",
    tuned: true,
    prompt:
      "Someone has sent us several small patches. According to maintain.pdf, at what size do we need paperwork from them, and do small ones add up?",
    material: manual("maintain"),
    expected: [figure("15"), /total|cumulat|series|accumul/i],
  },
  {
    kind: "pdf",
    tuned: true,
    prompt:
      "I uploaded a release and nothing has appeared. Going by maintain.pdf, how often are uploads picked up, and when are stray files thrown away?",
    material: manual("maintain"),
    expected: [/(\b5|five) min/i, /\b24\b/],
  },
  {
    kind: "table",
    tuned: true,
    prompt:
      "data/processed/envs.json lists Node.js releases. How many were security releases on an LTS line, and which year had the most of those?",
    material: npmFile("node-releases", "2.0.19", "data/processed/envs.json"),
    expected: [figure("20"), /2018/],
  },
  {
    kind: "table",
    tuned: true,
    prompt: "In stock.txt, which branch wrote off the most units in the last quarter of the year, and how many units?",
    material: exported(
      "stock.txt",
      ["Stock movements", "All branches, 2025"],
      () => pharmacy(71).movements,
      "\t",
      "utf16le",
    ),
    expected: [/Elm Park/, figure("4641")],
  },
  {
    kind: "table",
    tuned: true,
    prompt:
      "From pharmacy.sqlite, which product category brought in the most from sales at the Castlegate branch, and how much?",
    material: sqlite("pharmacy.sqlite", () => pharmacy(72)),
    expected: [/Allergy/i, /153[, ]?10(7\.5|8\b)/],
  },
  {
    kind: "locate",
    tuned: true,
    prompt:
      "Issue: a reminder set for 15 minutes before a task starts goes off 15 minutes before its deadline. Events are fine. Where should I fix it?",
    material: checkout("sabre-io/vobject", "ad1a83853b2d43ebe87bf93830d95b00b7d1a510"),
    expected: [/getEffectiveTriggerTime/],
  },
  {
    kind: "locate",
    tuned: true,
    prompt:
      "When I remove a guest from one occurrence of a recurring meeting, the invitation they get has the excluded date with no time zone, so their calendar still shows it. Which function builds that?",
    material: checkout("sabre-io/vobject", "192d94d9c28ba79edff5eaf0a0dae7cd73dcfd43"),
    expected: [/parseEventForOrganizer/],
  },
  {
    kind: "locate",
    tuned: true,
    prompt:
      "We limit concurrency with a queue. If a caller aborts while it is still waiting, the calls behind it sometimes never start, although a slot is free. Where is the bug?",
    material: checkout("connor4312/cockatiel", "6bc540aa6fd15609ace78edc98ae35b14a329f44"),
    expected: [/Bulkhead/, /dequeue/],
  },
  {
    kind: "locate",
    tuned: true,
    prompt:
      "Bug report: with -d and a destination folder, the files land next to that folder, with its name stuck on the front of theirs. Which line causes it?",
    material: checkout("tjko/jpegoptim", "7e3dce692491cec436e4659edf28ed9fc14feee6"),
    expected: [/parse_arguments|\b347\b/, /sizeof/],
  },
  {
    kind: "trace",
    tuned: true,
    prompt:
      "An event has a TZID that PHP doesn't know. Take me from reading its date to the zone that is finally used: what is tried, in which order, and what happens if nothing fits?",
    material: checkout("sabre-io/vobject"),
    expected: [
      /findTimeZone/,
      /FindFromTimezoneMap|tzmap/,
      /FindFromOffset|offset/i,
      /LicEntry|X-LIC/i,
      /date_default_timezone_get|default time ?zone/i,
    ],
  },
  {
    kind: "trace",
    tuned: true,
    prompt:
      "How does --size get a file down to the size that I ask for? Follow it from the option to the loop, with the quality it starts at and when it gives up.",
    material: checkout("tjko/jpegoptim"),
    expected: [/target_size/, figure("100"), /binary|bisect|halv/i, /searchdone/],
  },
  {
    kind: "trace",
    tuned: true,
    prompt:
      "Where in the library do we construct an EventIterator? I need each class and method, and which exceptions each one catches around it.",
    material: checkout("sabre-io/vobject"),
    expected: [/expand/, /isInTimeRange/, /calculateBusy/, /processMessageReply/, /NoInstancesException/],
  },
  {
    kind: "trace",
    tuned: true,
    prompt:
      "Which commit introduced the abortOnReturn option, and when? Has the clean-up code around it been changed since, and by which commit?",
    material: checkout("connor4312/cockatiel"),
    expected: [/98da5a4/, /2023/, /3d63ca1/],
  },
  {
    kind: "review",
    tuned: true,
    prompt:
      "I'm writing the upgrade notes for HEAD. Compared with the tag `released`, what will stop working or behave differently for existing users?",
    material: release(
      "connor4312/cockatiel",
      "32a70686ef3470f6c94c1325fbc7982d582b8432",
      "f475a690eedbb9dc7e495b6e4b0f42105c195ec3",
    ),
    expected: [/\bESM\b|ES module|CommonJS/i, /\b22\b/, /reason/i],
  },
  {
    kind: "incident",
    tuned: true,
    prompt:
      "A few customers wrote in that their baskets wouldn't load today. Can you check the logs for whether that was real, how long it lasted and what was behind it?",
    material: incident({
      seed: 73,
      route: "/api/cart",
      status: 500,
      from: "08:22:37",
      until: "09:03:14",
      symptom: "session write failed: OOM command not allowed when used memory > 'maxmemory'",
      events: {
        "08:15:09": "deploy[2204]: released storefront 3.3.1",
        "08:21:58": "confd[2391]: applied change CFG-914 to cache-1: eviction policy allkeys-lru -> noeviction",
        "08:40:26": "systemd[1]: Restarted shop.service.",
        "09:03:12": "confd[2950]: reverted change CFG-914 on cache-1",
        "10:17:45": "kernel: Out of memory: Killed process 5120 (report-export)",
      },
    }),
    expected: [/\b0?8:22|T08:22/, /9:03/, /CFG-914|noeviction|eviction policy/i],
  },
];
