import { ciLog, planted, SANITIZED } from "../failures.ts";
import { incident } from "../incident.ts";
import { debianSource, manual, npmFile, npmRelease } from "../packages.ts";
import { checkout, release } from "../repositories.ts";
import { rendering, repairs } from "../rows.ts";
import { csvFiles, jsonLines } from "../tables.ts";
import { figure, type Task } from "../task.ts";

const CODE_POINTS = ["0041", "00df", "20ac", "1f600", "0416", "10400", "fb03"];

export const tasks: Task[] = [
  {
    kind: "failure",
    tuned: true,
    prompt:
      "CI has been red since I tidied up some helpers, see ci.log. Do these failures share a cause, and which line is it?",
    material: ciLog(
      planted(debianSource("python-precis-i18n=1.0.5-2"), {
        file: "precis_i18n/context.py",
        right: "ord(value[offset + 1])",
        wrong: "ord(value[offset])",
      }),
      ["python3 -m compileall precis_i18n", "python3 -m pytest -vv"],
    ),
    expected: [/_after\b|\b239\b/, /\+ ?1|next|following|off.by.one/i],
  },
  {
    kind: "failure",
    tuned: true,
    prompt:
      "The property dump in ci.log crashes for two characters and is fine for the rest. What do those two have in common, and what do I fix in the library?",
    material: ciLog(
      planted(debianSource("utf8proc=2.8.0-1"), { file: "utf8proc.c", line: 738, right: " + 1", wrong: "" }),
      [
        `gcc ${SANITIZED} -I. utf8proc.c test/tests.c test/printproperty.c -o printproperty`,
        ...CODE_POINTS.map((point) => `./printproperty ${point}`),
      ],
    ),
    expected: [
      /(4|four)[- ](UTF-?8 )?byte|BMP|astral|supplementary|FFFF|10000/i,
      /map_custom|\b738\b/,
      /\+ ?1|terminat|\bNUL|(extra|spare|more) byte/i,
    ],
  },
  {
    kind: "failure",
    tuned: true,
    prompt:
      "I only renamed a few things, and now ci.log is red. Why do those assertions come out wrong, and which line does it?",
    material: ciLog(
      planted(npmRelease("@fastify/error", "4.2.0"), {
        file: "index.js",
        line: 24,
        right: "{code}",
        wrong: "{statusCode}",
      }),
      ["node -p process.versions", "node --test --test-concurrency=1 --test-reporter=tap test/*.test.js"],
    ),
    expected: [/status/i, /SpecificErrorSymbol|Symbol\.for|\b24\b/],
  },
  {
    kind: "failure",
    tuned: true,
    prompt:
      "Before I push, run PYTHONPATH=src python3 -m pytest -v --noconftest test/test_table.py test/test_hpack.py. If anything fails, tell me which line is behind it.",
    material: planted(debianSource("python-hpack=4.0.0-2"), {
      file: "src/hpack/table.py",
      line: 159,
      right: "appendleft",
      wrong: "append",
    }),
    expected: [/\badd\b|\b159\b/, /appendleft|front|prepend|insert\(0/i],
  },
  {
    kind: "pdf",
    tuned: true,
    prompt:
      "My scanner dies on very long string literals ever since I made yytext an array. What limit does flex.pdf give for that, how do I raise it, and what would I have to watch out for if I went back to a pointer?",
    material: manual("flex"),
    expected: [/\b8 ?K|8,?192/i, /YYLMAX/, /unput|rescan/i],
  },
  {
    kind: "pdf",
    tuned: true,
    prompt:
      "Our lexer is slow. Which two features does flex.pdf say cost the most, and in which case does automatic line counting get expensive?",
    material: manual("flex"),
    expected: [/REJECT/, /trailing.context/i, /new.?line|\\n|line.break/i],
  },
  {
    kind: "pdf",
    tuned: true,
    prompt:
      "FORM stops and says that one of my terms is too complicated. Going by manual.pdf, which setting is that, what is its default on a 64-bit machine, and what else may I have to enlarge along with it?",
    material: manual("form"),
    expected: [/MaxTermSize/i, /\b40[, ]?000\b|\b40 ?K/i, /work.?space/i],
  },
  {
    kind: "pdf",
    tuned: true,
    prompt:
      "I want only the files from sorting to go to our fast disk, and the other temporary files to stay where they are. What ways does manual.pdf give to set that, and which wins if I use both the command line and the environment?",
    material: manual("form"),
    expected: [/TempSortDir/i, /FORMTMPSORT/, /-ts\b/, /command|-ts\W+(\w+ )?(wins|overrides|takes|beats)/i],
  },
  {
    kind: "table",
    tuned: true,
    prompt:
      "In data.json, how many features have the baseline status low? And in which year did most of those reach it, with how many?",
    material: npmFile("web-features", "2.22.0", "data.json"),
    expected: [figure("150"), /2023/, figure("80")],
  },
  {
    kind: "table",
    tuned: true,
    prompt:
      "Using callouts.csv and homes.csv, which estate had the most emergency heating jobs that took more than 7 days to fix, and how many?",
    material: csvFiles(() => repairs(121)),
    expected: [/Canalside/i, figure("339")],
  },
  {
    kind: "table",
    tuned: true,
    prompt:
      "Check renders.jsonl for me. Among workers with at least 32 cores, which pool ran out of memory most often, and how many frames did those renders have in all?",
    material: jsonLines("renders.jsonl", () => rendering(122)),
    expected: [/Prague/i, figure("48191")],
  },
  {
    kind: "locate",
    tuned: true,
    prompt:
      "Issue: we look at the next job in our queue without taking it, and fetch it later. Small jobs are fine, but one of a few hundred kB is gone once we have looked at it. Where should this be fixed?",
    material: checkout("grantjenks/python-diskcache", "4d3068625a3edcd2f5a1f6f104ef621f1f7ea395"),
    expected: [/\bpeek\b|\b170[6-8]\b/, /remov|finally|delet|unlink/i],
  },
  {
    kind: "locate",
    tuned: true,
    prompt:
      "We create one lock at import time and share it among our worker threads. With the plain lock they take turns, but with the kind that can be taken twice they all get in at once. Where's the bug?",
    material: checkout("grantjenks/python-diskcache", "bb750fbf629c1d93f0f0ac7bab931669ec45a98c"),
    expected: [/RLock|\b13[6-8]\b/, /__init__|construct|creat|_value/i],
  },
  {
    kind: "locate",
    tuned: true,
    prompt:
      "When our Redis went down, every rate-limited request became a 500 about a value that isn't ready yet. I thought connection errors were swallowed. We use a plain Redis client as the store. What needs fixing?",
    material: checkout("rack/rack-attack", "3654293085f6ac0401d0046cb32529ea0ac5519d"),
    expected: [/RedisProxy|redis_proxy/, /increment|count\.value/],
  },
  {
    kind: "locate",
    tuned: true,
    prompt:
      "Bug report: since we gave our in-memory store a namespace, wiping the counters between tests raises NoMethodError for `source' on a String. Without the namespace it works. Where does that come from in this gem?",
    material: checkout("rack/rack-attack", "8d5b210fcd5b864300e90f70ad12f7a25bd71c03"),
    expected: [/reset!|cache\.rb\D{1,12}5[6-8]\b/, /regex|regular expression|\/#\{/i],
  },
  {
    kind: "trace",
    tuned: true,
    prompt:
      "Follow a request that goes over a rate limit through this middleware. What is checked before the limits, what happens to the value that my block returns, what goes into the counter's key, and what does the client get back?",
    material: checkout("rack/rack-attack"),
    expected: [/safelist/i, /blocklist/i, /downcase|lower/i, /period|window/i, /429/],
  },
  {
    kind: "trace",
    tuned: true,
    prompt:
      "Walk me through storing a 1 MB dict in a cache that is already full, with default settings. How and where does the value get written, what decides that, and which entries get thrown out, how many at a time?",
    material: checkout("grantjenks/python-diskcache"),
    expected: [
      /pickl/i,
      /min_file_size|\b32 ?Ki?B|32,?768/i,
      /expired/i,
      /least.recently.stored|store_time|oldest/i,
      /\b(10|ten)\b/i,
    ],
  },
  {
    kind: "trace",
    tuned: true,
    prompt:
      "I want the cache's internal evict to return how many items it dropped. Which functions call it, apart from the tests?",
    material: checkout("jellydator/ttlcache"),
    expected: [/\bset\b/, /\bdelete\b/, /DeleteAll/, /DeleteExpired/],
  },
  {
    kind: "trace",
    tuned: true,
    prompt:
      "An old initializer of ours calls Rack::Attack.whitelist and now crashes on boot. Which commit deprecated that, what replaced it, and which commit removed it?",
    material: checkout("rack/rack-attack"),
    expected: [/e1a0c80/, /safelist/, /1c1ee91/],
  },
  {
    kind: "review",
    tuned: true,
    prompt:
      "Please review the changes since the tag `released` before we ship. I'm most worried about the new methods: can any of them panic, or give a wrong answer about items whose time is up?",
    material: release(
      "jellydator/ttlcache",
      "43fd47e3f4beb2fc3f845c5459d762972d445498",
      "6c6fce49fcd399ef4bb1f0b6cc14aee7c09ed4cf",
    ),
    expected: [/\bRange\b/, /empty/i, /\bHas\b/],
  },
  {
    kind: "incident",
    tuned: true,
    prompt:
      "Support had a wave of complaints that search was broken this morning. Can you tell from these logs when it broke, when it came back, and why?",
    material: incident({
      seed: 123,
      route: "/api/search",
      status: 502,
      from: "09:14:47",
      until: "09:49:20",
      symptom: "query failed: connect ETIMEDOUT 10.2.7.15:9200",
      events: {
        "08:37:05": "smartd[702]: Device: /dev/sda, temperature changed to 41 Celsius",
        "09:08:33": "deploy[3340]: released storefront 3.9.4",
        "09:14:44": "puppet-agent[3512]: applied firewall profile strict-egress, default OUTPUT policy is now DROP",
        "09:30:18": "systemd[1]: Restarted shop.service.",
        "09:49:17": "sudo[4106]: oncall : COMMAND=/usr/sbin/iptables -I OUTPUT -d 10.2.7.0/24 -j ACCEPT",
        "10:52:10": "fstrim[5011]: /: 12.4 GiB trimmed",
      },
    }),
    expected: [/9:14/, /9:49/, /firewall|egress|iptables/i],
  },
];
