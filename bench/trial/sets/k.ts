import { ciLog, planted, SANITIZED } from "../failures.ts";
import { incident } from "../incident.ts";
import { debianSource, manual, npmFile, npmRelease } from "../packages.ts";
import { checkout, release } from "../repositories.ts";
import { harvest, printing } from "../rows.ts";
import { csvFiles, jsonLines } from "../tables.ts";
import { figure, type Task } from "../task.ts";

const YAML_VERSION = `-DYAML_VERSION_{MAJOR=0,MINOR=2,PATCH=5} -DYAML_VERSION_STRING='"0.2.5"'`;
const YAML_EXAMPLES = ["anchors", "array", "json", "mapping", "numbers", "strings", "tags"];

export const tasks: Task[] = [
  {
    kind: "failure",
    tuned: true,
    prompt:
      "A bunch of tests went red after my clean-up, the log is in ci.log. Is it one bug or several, and which line do I have to change?",
    material: ciLog(
      planted(debianSource("python-uritemplate=4.1.1-2"), {
        file: "uritemplate/variable.py",
        line: 142,
        right: '("+", "#")',
        wrong: '("+",)',
      }),
      ["python3 -m compileall uritemplate", "python3 -m pytest -vv"],
    ),
    expected: [/post_parse|\b14[23]\b/, /#|fragment/i],
  },
  {
    kind: "failure",
    tuned: true,
    prompt:
      "In ci.log the parser gets through most of the example files but aborts on some. What about the input sets it off, and what's the fix?",
    material: ciLog(
      planted(debianSource("libyaml=0.2.5-1"), {
        file: "src/api.c",
        line: 77,
        right: "*2",
        wrong: " + INITIAL_STRING_SIZE",
      }),
      [
        `gcc ${SANITIZED} ${YAML_VERSION} -std=gnu99 -Iinclude src/{api,reader,scanner,parser}.c tests/run-parser.c -o run-parser`,
        ...YAML_EXAMPLES.map((name) => `./run-parser examples/${name}.yaml`),
      ],
    ),
    expected: [
      /yaml_string_extend|\b77\b/,
      /doubl|twice|[*×x] ?2|2 ?[*×x]/i,
      /long|length|second|\b(2[6-9]|3[0-3])\b/i,
    ],
  },
  {
    kind: "failure",
    tuned: true,
    prompt:
      "Five tests fail in ci.log and all I did was a small refactor. What behaviour are they complaining about, and where did it go wrong?",
    material: ciLog(
      planted(npmRelease("process-warning", "5.0.0"), {
        file: "index.js",
        line: 67,
        right: "!== true",
        wrong: "=== true",
      }),
      ["node -p process.versions", "node --test --test-concurrency=1 --test-reporter=tap test/*.test.js"],
    ),
    expected: [
      /once|twice|repeat|again|every (time|call)|duplicate/i,
      /unlimited/,
      /\b67\b|createWarning|!==?|!warning/,
    ],
  },
  {
    kind: "failure",
    tuned: true,
    prompt:
      "I sped up the parsing a bit. Please run python3 -m pytest -v, and if it isn't green, find me the line to blame.",
    material: planted(debianSource("python-h11=0.14.0-1.1~deb12u1"), {
      file: "h11/_receivebuffer.py",
      line: 120,
      right: "- 2",
      wrong: "- 1",
    }),
    expected: [/maybe_extract_lines|_multiple_lines_search|\b120\b/, /[-−] ?2|(two|2) (bytes|char)/i],
  },
  {
    kind: "pdf",
    tuned: true,
    prompt:
      "My transient runs take about twice as long since I added one XSPICE code model to the circuit. Does manual.pdf say why? What gets changed, from what to what, and how do I override it?",
    material: manual("ngspice"),
    expected: [/\btrtol/i, figure("7"), figure("1"), /xtrtol/i],
  },
  {
    kind: "pdf",
    tuned: true,
    prompt:
      "I see numerical ringing in my waveforms, but I'd like to stay with the default integration method. Which option in manual.pdf damps it, what is its default, and what value does it suggest trying?",
    material: manual("ngspice"),
    expected: [/xmu/i, /0\.5(?!\d)/, /0\.495/],
  },
  {
    kind: "pdf",
    tuned: true,
    prompt:
      "My Lisp job keeps stopping to collect garbage and prints a message each time. According to cmu-user.pdf, how much can it allocate between collections by default, what do I set to raise that, and how do I silence the messages?",
    material: manual("cmucl"),
    expected: [/\b2[, ]?000[, ]?000|\b2 ?(MB|million)/i, /bytes-consed-between-gcs/i, /gc-verbose/i],
  },
  {
    kind: "pdf",
    tuned: true,
    prompt:
      "I want the compiler to tell me about every slow operation, even trivial ones, and to list more of the faster alternatives. Which two settings does cmu-user.pdf give, what value reports everything, and how many alternatives are shown by default?",
    material: manual("cmucl"),
    expected: [/cost-threshold/i, /note-limit/i, /\b(1|one)\b/i, /\b(2|two)\b/i],
  },
  {
    kind: "table",
    tuned: true,
    prompt:
      "In data.json, how many features in the category CSS (exactly that one) are fully supported for less than half of users? And which spec status is the most common among them, with how many?",
    material: npmFile("caniuse-db", "1.0.30001690", "data.json"),
    expected: [figure("21"), /\bwd\b|working draft/i, /\b(8|eight)\b/i],
  },
  {
    kind: "table",
    tuned: true,
    prompt:
      "Using deliveries.csv and orchards.csv, which county sent us the most loads of pears that were more than 15% bruised, and how many? Skip the loads that weren't inspected.",
    material: csvFiles(() => harvest(111)),
    expected: [/Devon/i, figure("553")],
  },
  {
    kind: "table",
    tuned: true,
    prompt:
      "From jobs.jsonl, which building lost the most double-sided jobs to paper jams, and how many pages did those jobs have altogether?",
    material: jsonLines("jobs.jsonl", () => printing(114)),
    expected: [/Chemistry/i, figure("8716")],
  },
  {
    kind: "locate",
    tuned: true,
    prompt:
      "Issue: with type checking between config sources turned on, loading a second file applies only some of its settings, and which ones changes from run to run. No error is returned. Flat files are fine. Where is the bug?",
    material: checkout("knadh/koanf", "0770c76d0110261d1f678ab9364b212d91a1220f"),
    expected: [/mergeStrict|maps\.go/i, /return/i, /recurs|nested/i],
  },
  {
    kind: "locate",
    tuned: true,
    prompt:
      "Since we switched to the decorator that stops many callers from computing the same value at once, errors raised in our function no longer reach the caller. We get an UnboundLocalError instead. Where should this be fixed?",
    material: checkout("aio-libs/aiocache", "1bbf3dea02c631c8badea9a7cc15beaf08700865"),
    expected: [/aexit|lock\.py\D{1,12}9[67]\b/, /truth|true|suppress|swallow/i],
  },
  {
    kind: "locate",
    tuned: true,
    prompt:
      "Bug report: with the in-process cache, removing a counter that stands at zero reports that nothing was removed, although the key is gone afterwards. Other numbers work. Which check is wrong?",
    material: checkout("aio-libs/aiocache", "628a575b95f8b8e94a85309f68dd0f679a708b85"),
    expected: [/__delete|memory\.py/, /truth|fals|is not None/i],
  },
  {
    kind: "locate",
    tuned: true,
    prompt:
      "We renamed a table and listed its old name as an earlier version on the encrypted field, keeping the same master key. Now every read fails with an unknown keyword error. It works if we repeat the master key in that entry. Where does this need fixing?",
    material: checkout("ankane/lockbox", "d2b903a6f274df7e19d33ef80a719b9366c323c4"),
    expected: [/build_box|utils\.rb/, /key_table/],
  },
  {
    kind: "trace",
    tuned: true,
    prompt:
      "I read an encrypted field on a model that has no key of its own. Follow that to the plaintext: how is the key derived and from what, in which order are old keys tried, and what is raised if none fits?",
    material: checkout("ankane/lockbox"),
    expected: [/HKDF/i, /table/i, /attribute|column/i, /previous.versions/i, /DecryptionError/],
  },
  {
    kind: "trace",
    tuned: true,
    prompt:
      "Two coroutines call a cached_stampede function at once on a cold cache. Walk me through it: how is the lock taken and under what key, what does the loser wait on and for how long by default, and what does it do next?",
    material: checkout("aio-libs/aiocache"),
    expected: [
      /\b_?add\b/,
      /-lock/,
      /event/i,
      /\b(2|two)(\b|s)/i,
      /again|re-?(check|read|fetch)|second (get|check|read|look)|get_from_cache/i,
    ],
  },
  {
    kind: "trace",
    tuned: true,
    prompt: "I'd like maps.Copy to return an error too. Which functions call it, not counting the tests?",
    material: checkout("knadh/koanf"),
    expected: [/\bAll\b/, /\bRaw\b/, /\bGet\b/, /\bmerge\b/, /confmap\W.{0,80}Provider|Provider\b.{0,80}confmap/s],
  },
  {
    kind: "trace",
    tuned: true,
    prompt:
      "Our models call lockbox_encrypts, which is gone after upgrading. Which commit introduced it and why, which one deprecated it and in favour of what, and which one removed it?",
    material: checkout("ankane/lockbox"),
    expected: [/abaac85/, /conflict|clash|colli/i, /7477de8/, /has_encrypted/, /9c84fd3/],
  },
  {
    kind: "review",
    tuned: true,
    prompt:
      "Can you review everything since the tag `released` before I publish? I mostly want to know what is guarded now that wasn't, and whether code that users pass in could start to hang.",
    material: release(
      "knadh/koanf",
      "8161a16038b9555cf59a9c9b3d69148e99923bfc",
      "20c4cbac776eb12efeae7867dcee3760a2b92dc5",
    ),
    expected: [/mutex|\bR?Lock/i, /MergeFunc|merge (func|callback)|opts\.merge|custom merge/i, /watch/i],
  },
  {
    kind: "incident",
    tuned: true,
    prompt:
      "Customers couldn't pay for part of this morning. Go through these logs and tell me when it started, when it stopped, and what caused it.",
    material: incident({
      seed: 113,
      route: "/api/checkout",
      status: 503,
      from: "09:52:31",
      until: "10:26:09",
      symptom: "payment request rejected: signature outside the accepted window",
      events: {
        "08:41:22": "certbot[2710]: renewed certificate for shop.example.com",
        "09:46:50": "deploy[4015]: released storefront 3.8.2",
        "09:52:28": "chronyd[588]: Selected source 10.4.0.9, system clock wrong by 412.6 seconds, stepping",
        "10:08:14": "systemd[1]: Restarted shop.service.",
        "10:26:06": "sudo[4822]: oncall : COMMAND=/usr/bin/chronyc -m 'delete 10.4.0.9' makestep",
        "11:12:45": "logrotate[5307]: rotated /var/log/postgresql/postgresql.log",
      },
    }),
    expected: [/9:52/, /10:26/, /chrony|clock|NTP/i],
  },
];
