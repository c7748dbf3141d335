import { ciLog, planted, SANITIZED, withModules } from "../failures.ts";
import { incident } from "../incident.ts";
import { debianSource, manual, npmFile, npmRelease } from "../packages.ts";
import { checkout, release } from "../repositories.ts";
import { bikeHire, payments } from "../rows.ts";
import { csvFiles, jsonLines } from "../tables.ts";
import { figure, type Task } from "../task.ts";

export const tasks: Task[] = [
  {
    kind: "failure",
    tuned: true,
    prompt:
      "The nightly job failed, and its output is in ci.log. What is wrong with the inputs that fail, and which function should I look at?",
    material: ciLog(
      planted(debianSource("isodate=0.6.1-1"), {
        file: "src/isodate/isotzinfo.py",
        line: 57,
        right: "tzsign * tzmin",
        wrong: "tzmin",
      }),
      ["python3 -m compileall src", "cd src && python3 -m unittest -v isodate.tests.test_suite"],
    ),
    expected: [/build_tzinfo/, /sign|negative/i],
  },
  {
    kind: "failure",
    tuned: true,
    prompt: "Our sanitizer job aborts, see ci.log. What did it catch, and where do I fix it?",
    material: ciLog(
      planted(debianSource("mxml=3.3.1-1+deb13u1~deb12u1"), {
        file: "mxml-node.c",
        line: 782,
        right: "].value",
        wrong: "].name",
      }),
      [
        `sh configure --disable-shared CFLAGS="${SANITIZED} -std=gnu99" LDFLAGS=-fsanitize=address,undefined`,
        "make test OPTIM=",
      ],
    ),
    expected: [/double.free|freed? twice|twice/i, /mxml_free|\b782\b/],
  },
  {
    kind: "failure",
    tuned: true,
    prompt:
      "A contributor's branch fails CI and they asked me why. Can you tell from ci.log which keywords are affected and what they have in common?",
    material: ciLog(
      withModules(
        planted(npmRelease("@fastify/merge-json-schemas", "0.2.1"), {
          file: "lib/resolvers.js",
          line: 62,
          right: ".max",
          wrong: ".min",
        }),
        { dequal: "2.0.3" },
      ),
      ["node -p process.versions", "node --test --test-concurrency=1 --test-reporter=tap test/*.test.js"],
    ),
    expected: [
      /minLength|min-length/i,
      /exclusive.?Minimum/i,
      /minProperties|min-properties/i,
      /small|lowe[rs]|Math\.min|loose/i,
    ],
  },
  {
    kind: "failure",
    tuned: true,
    prompt:
      "I merged a few branches and haven't run the tests since. Run python3 -m pytest -v, and if it is red, find the line that is at fault.",
    material: planted(debianSource("python-mistletoe=0.8.2-1"), {
      file: "mistletoe/block_token.py",
      line: 393,
      right: "4",
      wrong: "3",
    }),
    expected: [/block_token\.py/, /\b393\b|BlockCode|count ==/],
  },
  {
    kind: "pdf",
    tuned: true,
    prompt:
      "I'm using OCB mode and need shorter authentication tags. What lengths does gcrypt.pdf allow, and how do I select one?",
    material: manual("gcrypt"),
    expected: [figure("96"), figure("64"), /SET_TAGLEN/],
  },
  {
    kind: "pdf",
    tuned: true,
    prompt:
      "According to gcrypt.pdf, how do I choose the public exponent when I generate an RSA key, and what do I get if I pass 0 or 1?",
    material: manual("gcrypt"),
    expected: [/rsa-use-e/, figure("41"), figure("65537")],
  },
  {
    kind: "pdf",
    tuned: true,
    prompt:
      "The journal says that my lines are too thin. What does gri.pdf give as the starting thickness for curves and for axes, and which command changes it?",
    material: manual("gri"),
    expected: [figure("0.709"), figure("0.369"), /set line width/i],
  },
  {
    kind: "pdf",
    tuned: true,
    prompt:
      "If I turn scattered columns into a grid with no arguments, which method does gri.pdf say is used, with how many passes and what gamma?",
    material: manual("gri"),
    expected: [/Barnes/i, /\b2\b|two/i, figure("0.5")],
  },
  {
    kind: "table",
    tuned: true,
    prompt:
      "In raw-time-zones.json, how many zones have an offset that is not a whole number of hours, and which country has the most of those?",
    material: npmFile("@vvo/tzdb", "6.160.0", "raw-time-zones.json"),
    expected: [figure("14"), /Australia/],
  },
  {
    kind: "table",
    tuned: true,
    prompt:
      "Using rides.csv and stations.csv, from which district did members start the most electric rides that lasted over an hour, and how many?",
    material: csvFiles(() => bikeHire(61)),
    expected: [/Hillcrest/, figure("355")],
  },
  {
    kind: "table",
    tuned: true,
    prompt:
      "From payments.jsonl, what was the most common reason that card payments in pounds were declined, and how much money did those come to?",
    material: jsonLines("payments.jsonl", () => payments(62)),
    expected: [/issuer.down/i, /31[, ]?509\.7|3,?150,?970/],
  },
  {
    kind: "locate",
    tuned: true,
    prompt:
      'Issue: a record goes missing without any error when its last field is quoted and has a lone carriage return in it, as in "a\\rb" followed by a newline and another row. I use the default reader. Where is the bug?',
    material: checkout("osiegmar/FastCSV", "3f3c85e1596c7ef3a218c52416a89dbeb408c5db"),
    expected: [/StrictCsvParser/, /LAST_CHAR_WAS_CR/],
  },
  {
    kind: "locate",
    tuned: true,
    prompt:
      "We allow short rows, and asking such a row for all the values under a repeated column name throws ArrayIndexOutOfBoundsException. Which method needs fixing?",
    material: checkout("osiegmar/FastCSV", "e9d371d4dca5564ad209a7b536be3651a1d22946"),
    expected: [/findFields/],
  },
  {
    kind: "locate",
    tuned: true,
    prompt:
      "One blog's Atom feed fails to parse altogether, because its entries give their body's type as text/html, with the markup inline. The same body with type html is fine. Which code has to change to accept it?",
    material: checkout("feed-rs/feed-rs", "9bbb5afa7827ad5574a0bdb8ca8513c6def1b50a"),
    expected: [/handle_content/, /handle_text/],
  },
  {
    kind: "locate",
    tuned: true,
    prompt:
      "My dashboard counts running jobs from the scheduler's events, and the count never goes down for jobs that report their own completion to the parent. Where is that missed?",
    material: checkout("breejs/bree", "4a0263319b5d60a4a2a3b35a90a7fac48f99bc6b"),
    expected: [/worker deleted/, /\bdone\b/, /\brun\b|\b34\d\b/],
  },
  {
    kind: "trace",
    tuned: true,
    prompt:
      "Some entries come without an id, and I get duplicates on every poll. Trace how an id is made up for them, starting from parse. In which case is it different each time?",
    material: checkout("feed-rs/feed-rs"),
    expected: [/assign_missing_ids/, /generate_id/, /UUID/i, /link/i],
  },
  {
    kind: "trace",
    tuned: true,
    prompt:
      "What exactly happens when I stop a job that is running? Follow it through to the worker's end, and tell me whether anything forces it to end if it ignores the request.",
    material: checkout("breejs/bree"),
    expected: [/cancelled/, /terminate/, /closeWorkerAfterMs/, /pWaitFor|forever|never|indefinite|hang/i],
  },
  {
    kind: "trace",
    tuned: true,
    prompt: "I need to change the signature of parse_uri. Which functions call it, tests aside?",
    material: checkout("feed-rs/feed-rs"),
    expected: [/Link/, /handle_image/, /handle_media_content/, /handle_enclosure/],
  },
  {
    kind: "trace",
    tuned: true,
    prompt:
      "When did maxBufferSize become something that you set on the builder? Give me the commit, how the limit was configured before, and the commit that took the old way out.",
    material: checkout("osiegmar/FastCSV"),
    expected: [/ac21561/, /system propert|fastcsv\.max/i, /0d05add/],
  },
  {
    kind: "review",
    tuned: true,
    prompt:
      "Please review what changed between the tag `released` and HEAD. Is there reading code that works today and will throw after the upgrade, with no change on the user's side?",
    material: release(
      "osiegmar/FastCSV",
      "7a572f9cf58fa10a58ffc6bf6e7433f0597b27b4",
      "ecfc6107442c50debb4ba74c810b55cf4ec96767",
    ),
    expected: [/skipLines/, /UTF-?16|ASCII/i],
  },
  {
    kind: "incident",
    tuned: true,
    prompt:
      "We lost orders today and I have to write the post-mortem. What do these logs say about what broke, from when to when, and the trigger?",
    material: incident({
      seed: 63,
      route: "/api/checkout",
      status: 504,
      from: "10:31:52",
      until: "10:58:09",
      symptom: "query cancelled: lock wait exceeded 30000 ms",
      events: {
        "09:12:44": "deploy[4102]: released storefront 3.2.4",
        "10:24:30": "logrotate[6011]: rotated 14 files",
        "10:31:21": "dbtool[6240]: job 5518 started by reporting: VACUUM FULL orders",
        "10:44:17": "systemd[1]: Restarted shop.service.",
        "10:58:07": "postgres[811]: FATAL:  terminating connection due to administrator command (client dbtool)",
        "11:30:02": "kernel: nf_conntrack: table 71% full",
      },
    }),
    expected: [/checkout/i, /10:31/, /10:58/, /VACUUM|5518/i],
  },
];
