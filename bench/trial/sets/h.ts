import { ciLog, planted, SANITIZED, withModules } from "../failures.ts";
import { incident } from "../incident.ts";
import { debianSource, manual, npmFile, npmRelease } from "../packages.ts";
import { checkout, release } from "../repositories.ts";
import { builds, freight } from "../rows.ts";
import { csvFiles, jsonLines } from "../tables.ts";
import { figure, type Task } from "../task.ts";

export const tasks: Task[] = [
  {
    kind: "failure",
    tuned: true,
    prompt:
      "Main has been red since this morning, log in ci.log. How are the results off, and which function is responsible?",
    material: ciLog(
      planted(debianSource("python-aniso8601=9.0.1-2"), {
        file: "aniso8601/builders/python.py",
        line: 659,
        right: "isoweekday",
        wrong: "weekday",
      }),
      ["python3 -m compileall aniso8601", "python3 -m unittest discover -v"],
    ),
    expected: [/_iso_year_start|\b659\b/, /(\bone|\ba|\b1).day|day (too )?late|off.by.one/i],
  },
  {
    kind: "failure",
    tuned: true,
    prompt:
      "One of the test programs crashes in ci.log and the others pass. What kind of memory error is it, and what's the fix?",
    material: ciLog(
      planted(debianSource("cjson=1.7.15-1+deb12u4"), {
        file: "cJSON.c",
        line: 267,
        right: "StringIsConst",
        wrong: "IsReference",
      }),
      ["parse_object", "print_value", "misc_tests", "compare_tests"].map(
        (test) => `cd tests && gcc ${SANITIZED} ${test}.c unity/src/unity.c -lm -o ${test} && ./${test}`,
      ),
    ),
    expected: [/free/i, /cJSON_Delete\b|\b267\b/, /StringIsConst/],
  },
  {
    kind: "failure",
    tuned: true,
    prompt:
      "I only tidied up a little and now ci.log has failures. What do the failing cases share that the passing ones don't, and where did I break it?",
    material: ciLog(
      withModules(
        planted(npmRelease("@fastify/proxy-addr", "5.1.0"), {
          file: "index.js",
          line: 286,
          right: "ipconv",
          wrong: "ip",
        }),
        { "@fastify/forwarded": "3.0.0", "ipaddr.js": "2.2.0" },
      ),
      ["node -p process.versions", "node --test --test-concurrency=1 --test-reporter=tap test/*.test.js"],
    ),
    expected: [/mapped|IPv6|famil/i, /trustMulti|\b286\b/],
  },
  {
    kind: "failure",
    tuned: true,
    prompt:
      "Before I tag this, can you run python3 -m pytest -v? If anything fails, I need to know the line to change.",
    material: planted(debianSource("sqlparse=0.4.2-1+deb12u1"), {
      file: "sqlparse/engine/statement_splitter.py",
      line: 70,
      right: "> 0",
      wrong: "> 1",
    }),
    expected: [/statement_splitter|_change_splitlevel/, /\b(69|70)\b|_begin_depth/],
  },
  {
    kind: "pdf",
    tuned: true,
    prompt:
      "malloc keeps returning NULL on my board. How much memory does sdccman.pdf say it has to work with, and how do I give it more?",
    material: manual("sdcc"),
    expected: [/\b1,?024\b|\b1 ?Ki?B/i, /HEAP_SIZE/, /_heap\.(c|rel)/],
  },
  {
    kind: "pdf",
    tuned: true,
    prompt:
      "I'd happily wait longer for the compiler if the code came out better. Which option in sdccman.pdf makes that trade, what is its default, and does it help on an 8051?",
    material: manual("sdcc"),
    expected: [/max-allocs-per-node/, figure("3000"), /\bno\b|\bnot\b|n['’]t|unaffected|except/i],
  },
  {
    kind: "pdf",
    tuned: true,
    prompt:
      "In a few of our files the $Log$ keyword isn't expanded, and they all have a lot of text before it on the line. What limit does cvs.pdf give, and where do I raise it?",
    material: manual("cvs"),
    expected: [figure("20"), /MaxCommentLeaderLength/, /config/],
  },
  {
    kind: "pdf",
    tuned: true,
    prompt:
      "Our script that checks commit messages also rewrites them. According to cvs.pdf, is the rewritten text used by default, which setting controls that, and which of its values is discouraged for big repositories?",
    material: manual("cvs"),
    expected: [/RereadLogAfterVerify/, /always/i, /\bstat\b/],
  },
  {
    kind: "table",
    tuned: true,
    prompt:
      "Going by supplemental/territoryInfo.json, in how many territories does French have the status official (not regional or de facto), and which of those has the most inhabitants?",
    material: npmFile("cldr-core", "46.0.0", "supplemental/territoryInfo.json"),
    expected: [figure("44"), /\bCD\b|Congo|\bDRC\b/],
  },
  {
    kind: "table",
    tuned: true,
    prompt:
      "I have parcels.csv and depots.csv. Which region delivered the most express parcels later than promised, and how many? Leave out those that haven't arrived.",
    material: csvFiles(() => freight(81)),
    expected: [/Lakes/, figure("1172")],
  },
  {
    kind: "table",
    tuned: true,
    prompt:
      "In builds.jsonl, at which step do Windows builds of main fail most often, and how many seconds of runner time did those failures use in all?",
    material: jsonLines("builds.jsonl", () => builds(82)),
    expected: [/lint/i, figure("107791")],
  },
  {
    kind: "locate",
    tuned: true,
    prompt:
      "Issue: my phone asks the server for everything from 90 days ago onwards, with no end date, and gets an empty calendar. It works when the query has both dates. Where does this need fixing?",
    material: checkout("emersion/go-webdav", "ced348a58f99419a6e14f62bfd81e5d26bd9586c"),
    expected: [/matchCompTimeRange/, /zero/i],
  },
  {
    kind: "locate",
    tuned: true,
    prompt:
      "We run a batch of tasks in parallel and show a progress bar. It stays at 0 while the first task is slow, even though most of the others have finished, then jumps. Where is the bug?",
    material: checkout("Bogdanp/dramatiq", "bbc3db9c67f5c9e927b8caf74b6d628cd91bceb8"),
    expected: [/completed_count/, /group/i],
  },
  {
    kind: "locate",
    tuned: true,
    prompt:
      "My middleware reads each actor's options when it is declared. If I install it after the actors have been defined, it crashes with 'str' object has no attribute 'options'. Which code is wrong?",
    material: checkout("Bogdanp/dramatiq", "0f193fa666d359aa0baf1972e1f0dafe2bbe679e"),
    expected: [/add_middleware/],
  },
  {
    kind: "locate",
    tuned: true,
    prompt:
      "Bug report: we work out the download's size beforehand in strict mode and give the exact size of every file. It throws as soon as one of the files is empty, such as a .gitkeep. Which check is at fault?",
    material: checkout("maennchen/ZipStream-PHP", "e0ff7b8b67713b85c9decbbc2f0ce7dc8e97b86a"),
    expected: [/\bprocess\b|File\.php/, /detectedSize|\b11[2-4]\b/],
  },
  {
    kind: "trace",
    tuned: true,
    prompt:
      "An actor raises an exception. Walk me from the worker thread to its next attempt: how is the wait worked out with default settings, how many retries are there, and what happens to the message after the last?",
    material: checkout("Bogdanp/dramatiq"),
    expected: [
      /after_process_message/,
      /compute_backoff/,
      /\b15(,?000)?(?!\d)/,
      figure("20"),
      /nack|reject|dead.letter/i,
    ],
  },
  {
    kind: "trace",
    tuned: true,
    prompt:
      "Given only a domain, how does the calendar client find the server's URL? Follow the lookups in order, and tell me what it falls back on when either finds nothing.",
    material: checkout("emersion/go-webdav"),
    expected: [/SRV/, /TXT/, /well-known/, /error|fail/i],
  },
  {
    kind: "trace",
    tuned: true,
    prompt: "I want to add a size limit parameter to DecodeXMLRequest. Which functions call it, and in which packages?",
    material: checkout("emersion/go-webdav"),
    expected: [/handleReport/, /Mkcol/, /handlePropfind/, /handleProppatch/, /servePrincipalPropfind/, /carddav/i],
  },
  {
    kind: "trace",
    tuned: true,
    prompt:
      "We still pass requeue_deadline to the Redis broker. In which commit did it stop having any effect, what mechanism took over, and which commit finally dropped the argument?",
    material: checkout("Bogdanp/dramatiq"),
    expected: [/604672b|d6cff30/, /heartbeat/i, /4dafddc/],
  },
  {
    kind: "review",
    tuned: true,
    prompt:
      "Could you review HEAD against the tag `released`? I need to know what will no longer compile for people with their own storage backend, and which requests to the file server now get another status code.",
    material: release(
      "emersion/go-webdav",
      "7f8c17ad71358ddb6e1462e4f204e022e3a83399",
      "f93b8288cc9a504935ae39b65e5f9c0a23624ea4",
    ),
    expected: [/Create/, /RemoveAll/, /\b405\b|Method ?Not ?Allowed/i, /\b412\b|Precondition/i, /PROPPATCH/i],
  },
  {
    kind: "incident",
    tuned: true,
    prompt:
      "Support had a wave of complaints about search today. Can you get me the start and end of it from these logs, and what set it off?",
    material: incident({
      seed: 83,
      route: "/api/search",
      status: 502,
      from: "09:17:46",
      until: "09:49:28",
      symptom: "index query failed: connect ETIMEDOUT 10.4.2.17:9200",
      events: {
        "08:48:13": "kernel: eth1: link flapped, up after 40 ms",
        "09:11:05": "deploy[3318]: released storefront 3.4.0",
        "09:17:39": "ansible[3502]: play harden-egress loaded nftables ruleset rev 212 (output policy drop)",
        "09:31:50": "systemd[1]: Restarted shop.service.",
        "09:49:26": "sudo[4190]: oncall : COMMAND=/usr/sbin/nft -f /etc/nftables.rev211.conf",
        "11:05:37": "smartd[702]: Device /dev/vdb, 1 currently unreadable sector",
      },
    }),
    expected: [/9:17/, /9:49/, /nftables|firewall|harden-egress/i],
  },
];
