import { ciLog, planted, SANITIZED, withModules } from "../failures.ts";
import { incident } from "../incident.ts";
import { debianSource, manual, npmFile, npmRelease } from "../packages.ts";
import { checkout, release } from "../repositories.ts";
import { charging, clinic } from "../rows.ts";
import { csvFiles, jsonLines } from "../tables.ts";
import { figure, type Task } from "../task.ts";

const URL_PATHS = ["/", "/menu?day=2#lunch", "/caf%C3%A9", "/café", "/a/../b"];

export const tasks: Task[] = [
  {
    kind: "failure",
    tuned: true,
    prompt:
      "The Windows shell test in ci.log has always been red, but now there's a pile of others. Do the new ones have one cause, and where is it?",
    material: ciLog(
      planted(debianSource("python-crontab=2.7.1-1"), { file: "crontab.py", line: 1316, right: "+1", wrong: "" }),
      ["python3 -m compileall .", "python3 -m pytest -vv"],
    ),
    expected: [/CronRange|\b1316\b|\bvto\b/, /\+ ?1|off.by.one|(in|ex)clusive|last|upper|\bend/i],
  },
  {
    kind: "failure",
    tuned: true,
    prompt:
      "Our smoke test dies on just one of its URLs, see ci.log. What is it about that one, and what do I change in the parser?",
    material: ciLog(
      planted(debianSource("http-parser=2.9.4-5"), {
        file: "http_parser.c",
        line: 440,
        right: "(unsigned char)",
        wrong: "",
      }),
      [
        `gcc ${SANITIZED} -fsigned-char -DHTTP_PARSER_STRICT=0 -I. http_parser.c contrib/url_parser.c -o url_parser`,
        ...URL_PATHS.map((path) => `./url_parser get 'http://example.com${path}'`),
      ],
    ),
    expected: [/é|ASCII|UTF-?8|high.bit|0x80/i, /IS_URL_CHAR|BIT_AT|\b440\b/, /unsigned char|uint8_t/],
  },
  {
    kind: "failure",
    tuned: true,
    prompt:
      "Ignore the two tests about circular references in ci.log, they're a known problem. What's wrong with the values in the other failures, and which line produces them?",
    material: ciLog(
      withModules(
        planted(npmRelease("json-schema-ref-resolver", "2.0.1"), {
          file: "index.js",
          line: 169,
          right: "sharpIndex",
          wrong: "sharpIndex + 1",
        }),
        { dequal: "2.0.3" },
      ),
      ["node -p process.versions", "node --test --test-concurrency=1 --test-reporter=tap test/*.test.js"],
    ),
    expected: [/#(?!parseSchemaRef)|hash|sharp/i, /parseSchemaRef|\b169\b/],
  },
  {
    kind: "failure",
    tuned: true,
    prompt:
      "I've just resolved a messy merge. Run python3 -m pytest -v for me, and if I broke something, show me where.",
    material: planted(debianSource("python-idna=3.3-1+deb12u1"), {
      file: "idna/intranges.py",
      line: 47,
      right: "< right",
      wrong: "<= right",
    }),
    expected: [/intranges_contain|\b47\b/, /<=? ?right|(in|ex)clusive|half.open|upper/i],
  },
  {
    kind: "pdf",
    tuned: true,
    prompt:
      "My program dies while building a huge list. How much room does gprolog.pdf say there is for compound terms, how do I raise it without recompiling, and can I stop users from changing it in the executable that I ship?",
    material: manual("gprolog"),
    expected: [/\b32,?768|\b32 ?Mi?B/i, /GLOBALSZ/, /fixed.sizes/],
  },
  {
    kind: "pdf",
    tuned: true,
    prompt:
      "As soon as I rule out one value for a constraint variable, all its large values vanish too. What limit does gprolog.pdf give for that, how do I change it, and does it matter when I do so?",
    material: manual("gprolog"),
    expected: [figure("127"), /VECTORMAX|fd.set.vector.max/, /before|prior|first|start/i],
  },
  {
    kind: "pdf",
    tuned: true,
    prompt:
      "I load my integer model and call the MIP solver, and it returns an error at once without searching. According to glpk.pdf, what does it expect to have been done first, which code is that, and which setting lets me skip the step?",
    material: manual("glpk"),
    expected: [/relaxation|simplex/i, /EROOT/, /presolve/i],
  },
  {
    kind: "pdf",
    tuned: true,
    prompt:
      "Going by glpk.pdf, how does the integer solver choose the variable to branch on and the next node to explore if I set nothing? And what do I set to make it go depth first?",
    material: manual("glpk"),
    expected: [/Driebeck|BR.DTH/i, /best.local.bound|BT.BLB/i, /BT.DFS/],
  },
  {
    kind: "table",
    tuned: true,
    prompt:
      "How many of the top-level emoji in en/data.json come with skin tone variants? And which version brought in the most of those, with how many?",
    material: npmFile("emojibase-data", "15.3.2", "en/data.json"),
    expected: [figure("323"), /(?<![\d.])4(?!\d)/, figure("94")],
  },
  {
    kind: "table",
    tuned: true,
    prompt:
      "From appointments.csv and doctors.csv, which department had the most no-shows for first visits booked more than 30 days ahead, and how many?",
    material: csvFiles(() => clinic(101)),
    expected: [/Dermatology/i, figure("240")],
  },
  {
    kind: "table",
    tuned: true,
    prompt:
      "Look at sessions.jsonl. On chargers of 50 kW or more, which site had the most sessions cut short by overheating, and how many minutes did those sessions last in total?",
    material: jsonLines("sessions.jsonl", () => charging(102)),
    expected: [/Stadium/i, figure("17541")],
  },
  {
    kind: "locate",
    tuned: true,
    prompt:
      "Issue: we removed an old task from our code while one delayed call to it was still waiting. When that came due, lots of unrelated jobs due at the same moment vanished and never ran. Where should this be fixed?",
    material: checkout("coleifer/huey", "946563b2b2b68d2c9c7bd5349aa8c919d802538e"),
    expected: [/read_schedule/, /deserializ|api\.py/i],
  },
  {
    kind: "locate",
    tuned: true,
    prompt:
      "Our Bolt file keeps growing. The background cleanup is running and logs no errors, but thousands of stale sessions stay and the count barely drops. Where's the bug?",
    material: checkout("alexedwards/scs", "524f06e83c3c1838338ea046cd6ef835b3cc07fa"),
    expected: [/deleteExpired|\b168\b/, /return/i],
  },
  {
    kind: "locate",
    tuned: true,
    prompt:
      "I stub a POST for any JSON body that does not have a certain key, and the stub never matches. The opposite kind of stub, for bodies that do have the key, works fine. Which check is at fault?",
    material: checkout("bblimke/webmock", "833291d4ce2d5927a738f929db26b594bf4fa7f5"),
    expected: [/BodyPattern|request_pattern\.rb/, /Hash(Including|Argument|Excluding)Matcher|\b286\b/],
  },
  {
    kind: "locate",
    tuned: true,
    prompt:
      "Bug report: with the gem loaded, a plain Net::HTTP call to http://[::1]:3000/ raises an invalid URI error before any stub is looked at. The same call to 127.0.0.1 is fine. Where does it need fixing?",
    material: checkout("bblimke/webmock", "cb3d92965ff422845cecd68f461d807d0b87a0dc"),
    expected: [/request_signature_from_request|net_http\.rb\D{1,12}326\b/, /bracket|\[/i],
  },
  {
    kind: "trace",
    tuned: true,
    prompt:
      "My handler puts a value in a new session and then writes the body. Follow that through to the store and the cookie: what triggers the save, how is the expiry worked out, and what key does the store get if token hashing is on?",
    material: checkout("alexedwards/scs"),
    expected: [/commitAndWriteSessionCookie|sessionResponseWriter/, /idle/i, /deadline|lifetime/i, /SHA-?256/i],
  },
  {
    kind: "trace",
    tuned: true,
    prompt:
      "Take me through a Net::HTTP request with this library switched on. Which stub wins when several match, what is checked when none does, and what gets raised in the end?",
    material: checkout("bblimke/webmock"),
    expected: [
      /global/i,
      /last|latest|newest|recent/i,
      /net_connect_allowed|allow_net_connect/,
      /NetConnectNotAllowedError/,
    ],
  },
  {
    kind: "trace",
    tuned: true,
    prompt: "I need to give normalize_time a time zone argument. Which functions call it, leaving out the tests?",
    material: checkout("coleifer/huey"),
    expected: [/_execute/, /revoke_all/, /\brevoke\b/, /\bschedule\b/, /reschedule/, /normalize_expire_time/, /mini/i],
  },
  {
    kind: "trace",
    tuned: true,
    prompt:
      "Our old settings pass always_eager=True and it no longer does anything. Which commit deprecated it, in favour of what, and which one took it out for good?",
    material: checkout("coleifer/huey"),
    expected: [/0354d74/, /immediate/, /d6d0975/],
  },
  {
    kind: "review",
    tuned: true,
    prompt:
      "Please review what changed in the core package since the tag `released`. It should all still compile, so I'm after the behaviour that existing handlers behind the middleware could lose without noticing.",
    material: release(
      "alexedwards/scs",
      "a07530f96ced9cef2871b3aaa9a4c8812429160c",
      "4deadb9320064fcb1022f72e3129d273acfeb530",
    ),
    expected: [/Hijack/i, /multipart/i, /buffer|after.{0,40}writ|first.{0,20}write/i],
  },
  {
    kind: "incident",
    tuned: true,
    prompt:
      "Finance says nobody could get their invoices for a while today. From these logs, when did it begin, when was it over, and what was behind it?",
    material: incident({
      seed: 103,
      route: "/api/invoices",
      status: 500,
      from: "10:23:12",
      until: "10:58:44",
      symptom: "render failed: EACCES: permission denied, open '/srv/spool/out.pdf'",
      events: {
        "08:29:40": "kernel: TCP: request_sock_TCP: Possible SYN flooding on port 443. Sending cookies.",
        "10:15:27": "deploy[5120]: released storefront 3.6.1",
        "10:23:09": "backup[5288]: restore drill copied snapshot 0511 onto /srv as root:root, 214 entries",
        "10:39:02": "systemd[1]: Restarted shop.service.",
        "10:58:42": "sudo[5934]: oncall : COMMAND=/usr/bin/chown -R shop:shop /srv",
        "11:31:16": "unattended-upgrades[6410]: upgraded tzdata",
      },
    }),
    expected: [/10:23/, /10:58/, /restore|drill|snapshot/i],
  },
];
