import { ciLog, planted, SANITIZED } from "../failures.ts";
import { incident } from "../incident.ts";
import { debianSource, manual, npmFile, npmRelease } from "../packages.ts";
import { checkout, release } from "../repositories.ts";
import { lending } from "../rows.ts";
import { exported, sqlite } from "../tables.ts";
import { figure, type Task } from "../task.ts";

const INI_VARIANTS = [
  "",
  "-DINI_MAX_LINE=20",
  "-DINI_ALLOW_MULTILINE=0",
  "-DINI_USE_STACK=0",
  "-DINI_USE_STACK=0 -DINI_ALLOW_REALLOC=1 -DINI_INITIAL_ALLOC=5",
  "-DINI_ALLOW_NO_VALUE=1",
];
/** The tests that are left out need another package. */
const REDACT_TESTS = `$(grep -L "require('fast-redact')" test/*.test.js)`;

export const tasks: Task[] = [
  {
    kind: "failure",
    tuned: true,
    prompt:
      "ci.log is thousands of lines long and I only know that the job failed. What goes wrong, and where in the source?",
    material: ciLog(
      planted(debianSource("python-rfc3986=1.5.0-2"), {
        file: "src/rfc3986/normalizers.py",
        line: 130,
        right: "pop()",
        wrong: "pop(0)",
      }),
      ["python3 -m compileall src", "PYTHONPATH=src python3 -m pytest -vv"],
    ),
    expected: [/remove_dot_segments|\b130\b/, /pop\(0?\)|first|front/i],
  },
  {
    kind: "failure",
    tuned: true,
    prompt:
      "Only one configuration in our build matrix fails, see ci.log. Which one, and what's the bug that it runs into?",
    material: ciLog(
      planted(debianSource("libinih=55-1"), {
        file: "ini.c",
        line: 149,
        right: "(max_line - offset)",
        wrong: "max_line",
      }),
      INI_VARIANTS.map(
        (flags) => `cd tests && gcc ${SANITIZED} ${flags} ../ini.c unittest.c -o unittest && ./unittest`,
      ),
    ),
    expected: [/REALLOC/i, /overflow|overrun|past the end/i, /\b149\b|offset/],
  },
  {
    kind: "failure",
    tuned: true,
    prompt:
      "Does ci.log mean that secrets could end up in our logs? Tell me which kind of path is affected, and where the mistake is.",
    material: ciLog(
      planted(npmRelease("@pinojs/redact", "0.4.0"), {
        file: "index.js",
        line: 60,
        right: `char === '"' || `,
        wrong: "",
      }),
      ["node -p process.versions", `node --test --test-concurrency=1 --test-reporter=tap ${REDACT_TESTS}`],
    ),
    expected: [/double.quot/i, /parsePath|\b60\b/],
  },
  {
    kind: "failure",
    tuned: true,
    prompt: "A colleague left this branch half done. Please run python3 -m pytest -v and work out why it doesn't pass.",
    material: planted(debianSource("python-parse=1.19.0-0.2"), {
      file: "parse.py",
      line: 564,
      right: ":base",
      wrong: ": base - 1",
    }),
    expected: [/int_convert|\b564\b/, /CHARS|(highest|last|top|largest).{0,12}digit/i],
  },
  {
    kind: "pdf",
    tuned: true,
    prompt:
      "compute_in_goal stops with a warning and leaves my goal half reduced. What limit does manual.pdf give for it, and how do I raise it?",
    material: manual("why3"),
    expected: [figure("1000"), /compute.max.steps/],
  },
  {
    kind: "pdf",
    tuned: true,
    prompt:
      "What does the level 2 automatic strategy actually do, according to manual.pdf? I need the time and memory limits of each round, and what happens in between.",
    material: manual("why3"),
    expected: [/split/i, /\b10 ?s|\b10\b|\bten\b/i, /\b4,?000|\b4 ?Gi?B/i, /\b1,?000|\b1 ?Gi?B/i],
  },
  {
    kind: "pdf",
    tuned: true,
    prompt:
      "I wrote movlw 10 and got sixteen. What does gputils.pdf say about how plain numbers are read, how do I change it, and which wins if the source and the command line disagree?",
    material: manual("gputils"),
    expected: [/hex/i, /radix/i, /command.line|-r\b/i, /preced|wins|overrid|supersed|priority/i],
  },
  {
    kind: "pdf",
    tuned: true,
    prompt:
      "Unused functions are filling up my chip. Going by gputils.pdf, which optimization level makes the linker drop them, which level is the default, and what is never dropped?",
    material: manual("gputils"),
    expected: [/(\b|O)2\b/, /(\b|O)1\b/, /absolute/i],
  },
  {
    kind: "table",
    tuned: true,
    prompt:
      "In data/json/registry.json, how many entries of type language are deprecated with no preferred value to use instead, and in which year were the most of those deprecated?",
    material: npmFile("language-subtag-registry", "0.3.23", "data/json/registry.json"),
    expected: [figure("120"), /2016/],
  },
  {
    kind: "table",
    tuned: true,
    prompt:
      "From loans.csv, at which library did students most often keep a book for more than 28 days, and how many times? Ignore loans with no days filled in.",
    material: exported("loans.csv", ["County libraries", "Loans in 2025"], () => lending(91).loans, ";"),
    expected: [/Kingsmead/, figure("726")],
  },
  {
    kind: "table",
    tuned: true,
    prompt:
      "Using library.db, which genre ran up the most in fines at Quayside on loans made in the first half of the year, and how much was it?",
    material: sqlite("library.db", () => lending(92)),
    expected: [/Biography/i, figure("483.5")],
  },
  {
    kind: "locate",
    tuned: true,
    prompt:
      "Issue: adding a duration of minus two months to a date in January gives me that same January back, not November of the year before. Where's the bug?",
    material: checkout("floraison/fugit", "9b1c6b1800a5ca5f472a763b13d59ade41caa84f"),
    expected: [/add_to_time/],
  },
  {
    kind: "locate",
    tuned: true,
    prompt:
      "We let the pool shrink to nothing when it's idle. On a quiet night, shutting down gracefully then waits for the whole timeout, although there's no work at all. Where should that be fixed?",
    material: checkout("piscinajs/piscina", "285aa82b45cfb1f33210812c441c83a44c78ed34"),
    expected: [/onPoolFlushed|numberOfWorkers|\b62[1-9]\b/],
  },
  {
    kind: "locate",
    tuned: true,
    prompt:
      "We use our own cron definition, which has no weekday field. For a job on the 30th, asking in March for the previous run throws IllegalArgumentException. It's fine for a job on the 15th. Which method has to change?",
    material: checkout("jmrozanec/cron-utils", "55831ba0c2dda49e20574548e421c0ad8c858b4f"),
    expected: [/generateDayCandidatesUsingDoM/],
  },
  {
    kind: "locate",
    tuned: true,
    prompt:
      "I build a reply from a string and then mark it as JSON, but some clients still treat it as plain text, and curl shows both types. Which function should deal with that?",
    material: checkout("tiny-http/tiny-http", "c250568860c3861c76728710af31aa435ce0f9fc"),
    expected: [/add_header/],
  },
  {
    kind: "trace",
    tuned: true,
    prompt:
      "Some of my responses go out chunked although I know their length. Trace it from respond to where that's decided. What are the rules, in order, and how do I change the cut-off?",
    material: checkout("tiny-http/tiny-http"),
    expected: [/raw_print/, /choose_transfer_encoding/, /\bTE\b/, /32,?768|32 ?Ki?B/i, /with_chunked_threshold/],
  },
  {
    kind: "trace",
    tuned: true,
    prompt:
      "What happens when I abort a task through its signal? Follow both cases, still waiting and already running, and tell me which error I get and what becomes of the thread.",
    material: checkout("piscinajs/piscina"),
    expected: [/AbortError/, /_removeWorker/, /terminat/i, /_ensureMinimumWorkers|minThreads/, /queue/i],
  },
  {
    kind: "trace",
    tuned: true,
    prompt:
      "I'd like to log everything that the server writes as a response. Which functions in the library call raw_print?",
    material: checkout("tiny-http/tiny-http"),
    expected: [/\bnext\b/, /upgrade/, /as_reader/, /respond_impl/],
  },
  {
    kind: "trace",
    tuned: true,
    prompt:
      "Where does the cap on loops in next_time come from? I'd like the commit that brought in the count, its first value, and the commit that changed it, with the reason.",
    material: checkout("floraison/fugit"),
    expected: [/d499648/, figure("1024"), /8fa3a18/, /feb|leap/i],
  },
  {
    kind: "review",
    tuned: true,
    prompt:
      "Can HEAD go out as a patch release? Check the changes since the tag `released` for anything in the public API that would stop users' code from compiling.",
    material: release(
      "tiny-http/tiny-http",
      "c5177b0fbd12759de2e329a7346b20f630859398",
      "212b1c45852fef2093dc1374875a9393c55eb4b9",
    ),
    expected: [/remote_addr/, /server_addr/, /ServerConfig/],
  },
  {
    kind: "incident",
    tuned: true,
    prompt:
      "People couldn't open their account page for part of the morning, and the team blames the release. Do the logs bear that out? I need the times and the real cause.",
    material: incident({
      seed: 93,
      route: "/api/profile",
      status: 503,
      from: "10:06:33",
      until: "10:41:57",
      symptom: "identity lookup failed: unable to verify the first certificate",
      events: {
        "08:37:21": "chronyd[588]: System clock wrong by 0.41 seconds, adjusted",
        "09:58:48": "deploy[4471]: released storefront 3.5.2",
        "10:06:30":
          "certsync[4630]: installed id.internal serial 7F3A from leaf.pem (1 of 3 in bundle), reloaded proxy",
        "10:22:14": "deploy[4902]: rolled back storefront to 3.5.1",
        "10:41:55": "certsync[5316]: installed id.internal serial 7F3A from fullchain.pem, reloaded proxy",
        "11:19:08": "logrotate[6120]: rotated 11 files",
      },
    }),
    expected: [/10:06/, /10:41/, /certsync|leaf|intermediate|chain/i],
  },
];
