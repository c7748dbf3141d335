import { ciLog, planted, SANITIZED, withModules } from "../failures.ts";
import { incident } from "../incident.ts";
import { debianSource, manual, npmFile, npmRelease } from "../packages.ts";
import { checkout, release } from "../repositories.ts";
import { helpdesk } from "../rows.ts";
import { exported, sqlite } from "../tables.ts";
import { figure, type Task } from "../task.ts";

const ROUTER_MODULES = {
  "fast-decode-uri-component": "1.0.1",
  "fast-deep-equal": "3.1.3",
  "fast-querystring": "1.1.2",
  ret: "0.5.0",
  rfdc: "1.4.1",
  "safe-regex2": "5.0.0",
};

export const tasks: Task[] = [
  {
    kind: "failure",
    tuned: true,
    prompt:
      "CI went red after my last push and I can't see the pattern in ci.log. What do the failures have in common, and where is the bug?",
    material: ciLog(
      planted(debianSource("parsedatetime=2.6-3"), {
        file: "parsedatetime/__init__.py",
        line: 1229,
        right: "< 12",
        wrong: "<= 12",
      }),
      ["python3 -m compileall parsedatetime tests", "python3 -m pytest -v"],
    ),
    expected: [/\b12 ?(:00)? ?p\.?m|noon/i, /_evalMeridian|\b12(29|30)\b/],
  },
  {
    kind: "failure",
    tuned: true,
    prompt:
      "`make check` fails in ci.log although it all compiles. What is the actual error, and which line of ours is to blame?",
    material: ciLog(
      planted(debianSource("libcsv=3.0.3+dfsg-6"), {
        file: "libcsv.c",
        line: 290,
        right: "+ to_add",
        wrong: "+ to_add - 1",
      }),
      [`sh configure --disable-shared CFLAGS="${SANITIZED}"`, "make check"],
    ),
    expected: [/overflow/i, /csv_increase_buffer|\b290\b/],
  },
  {
    kind: "failure",
    tuned: true,
    prompt: "Have a look at ci.log please. Which tests are failing, and is it one problem or several?",
    material: ciLog(
      withModules(
        planted(npmRelease("find-my-way", "9.3.0"), { file: "lib/url-sanitizer.js", line: 90, right: "3", wrong: "2" }),
        ROUTER_MODULES,
      ),
      ["node -p process.versions", "node --test --test-concurrency=1 --test-reporter=spec test/*.test.js"],
    ),
    expected: [/decod|percent/i, /proxyquire/],
  },
  {
    kind: "failure",
    tuned: true,
    prompt: "Something in this checkout is broken. Run python3 -m pytest -v and tell me what to change.",
    material: planted(debianSource("python-pathspec=0.11.0-1"), {
      file: "pathspec/patterns/gitwildmatch.py",
      line: 182,
      right: "+)?",
      wrong: "+)",
    }),
    expected: [/gitwildmatch\.py|pattern_to_regex/, /optional|zero|\(\?:\/\.\+\)\?/i],
  },
  {
    kind: "pdf",
    tuned: true,
    prompt:
      "How much space does a table cell get around its text if I set nothing, on each side? It should be in reportlab-userguide.pdf.",
    material: manual("reportlab"),
    expected: [figure("6"), figure("3")],
  },
  {
    kind: "pdf",
    tuned: true,
    prompt:
      "My paragraphs sometimes leave a single line alone at the top of the next page. Which setting in reportlab-userguide.pdf stops that, and why isn't that the default?",
    material: manual("reportlab"),
    expected: [/allowWidows/i, /histor/i],
  },
  {
    kind: "pdf",
    tuned: true,
    prompt:
      "We have about 6,000 candidates for one exam. Does auto-multiple-choice.en.pdf give a limit on that, and what do I change to raise it?",
    material: manual("amc"),
    expected: [/4[, ]?095/, /NCBetud/],
  },
  {
    kind: "pdf",
    tuned: true,
    prompt:
      "I write my quiz in the plain text format and set no scoring. Going by auto-multiple-choice.en.pdf, how is a question with several right answers marked, and which option changes that for the whole quiz?",
    material: manual("amc"),
    expected: [/DefaultScoringM/, /haut ?= ?2|(\b2|two) points/i],
  },
  {
    kind: "table",
    tuned: true,
    prompt:
      "In css/properties.json, how many properties with standard status are inherited, and which group has the most of those?",
    material: npmFile("mdn-data", "2.21.0", "css/properties.json"),
    expected: [figure("114"), /Fonts/],
  },
  {
    kind: "table",
    tuned: true,
    prompt:
      "From tickets.csv, which queue had the most P1 tickets that waited more than four hours for a first reply, and how many were there?",
    material: exported(
      "tickets.csv",
      ["Helpdesk export", "1 January to 31 December 2025"],
      () => helpdesk(51).tickets,
      ";",
      "utf8",
    ),
    expected: [/Data import/i, figure("703")],
  },
  {
    kind: "table",
    tuned: true,
    prompt:
      "Using helpdesk.db, in which country did our Enterprise customers have the most tickets reopened, and how many?",
    material: sqlite("helpdesk.db", () => helpdesk(52)),
    expected: [/\bJP\b|Japan/, figure("181")],
  },
  {
    kind: "locate",
    tuned: true,
    prompt:
      "Issue: some senders put a boundary parameter on an ordinary text/html part inside a multipart message, and then we lose that part's content. Where does that go wrong?",
    material: checkout("jhillyerd/enmime", "07f59ed7d19510b59f24cd8ac04c2ce9b686be03"),
    expected: [/parseParts/],
  },
  {
    kind: "locate",
    tuned: true,
    prompt:
      "When I attach an .eml file to a mail that I build, it goes out as base64, and some clients refuse to open it because the RFC forbids that for embedded messages. Which function makes that choice?",
    material: checkout("jhillyerd/enmime", "919cf3dcd0851477fc2c1a7dbebd0df2026ffd6b"),
    expected: [/setupMIMEHeaders/],
  },
  {
    kind: "locate",
    tuned: true,
    prompt:
      "After reading one line from an opened remote file, asking for the position gives a number well past the end of that line. Where should this be fixed?",
    material: checkout("janko/down", "3781d1e5aa281dffae06678c0f70b0017487ee83"),
    expected: [/\bgets\b/, /@position|extra/],
  },
  {
    kind: "locate",
    tuned: true,
    prompt:
      "Bug report: in a hierarchical machine, the machine-level on_final fires when only the last of several parallel branches has finished. Where is the mistake?",
    material: checkout("pytransitions/transitions", "af00abab233f98cfaf71c5497308ae56f6bd4c5b"),
    expected: [/_final_check/, /is_final/],
  },
  {
    kind: "trace",
    tuned: true,
    prompt:
      "A text part declares one charset but looks like another. Take me from reading the envelope to where that is settled. When does the guess win over the header, with the exact thresholds?",
    material: checkout("jhillyerd/enmime"),
    expected: [/decodeContent/, /convertFromDetectedCharset/, figure("85"), figure("100")],
  },
  {
    kind: "trace",
    tuned: true,
    prompt:
      "With queued=True, what happens when a callback fires another trigger? Follow it from the model's method, and tell me what that inner call returns and what becomes of waiting events if one raises.",
    material: checkout("pytransitions/transitions"),
    expected: [/_process\b/, /_transition_queue/, /\bTrue\b/, /clear|discard|dropp|emptied/i],
  },
  {
    kind: "trace",
    tuned: true,
    prompt:
      "I want to audit every place where a model's state gets written. Which methods in the library call set_state, and in which classes?",
    material: checkout("pytransitions/transitions"),
    expected: [/_change_state/, /AsyncTransition/, /_update_model/, /add_model/, /HierarchicalMachine/],
  },
  {
    kind: "trace",
    tuned: true,
    prompt:
      "Our code sets enmime.MaxPartErrors and no longer compiles. Which commit introduced that variable, which one removed it, and what replaces it?",
    material: checkout("jhillyerd/enmime"),
    expected: [/de45901/, /10d32da/, /MaxStoredPartErrors/i],
  },
  {
    kind: "review",
    tuned: true,
    prompt:
      "We want to ship HEAD as a minor version. Look over the changes since the tag `released`: what could break for people who upgrade and keep their code as it is?",
    material: release(
      "janko/down",
      "d7d17ee28f7824963ea19b0ce9f97a94edbe93c8",
      "50f35da7d9c5ce1d8133d1f928397daf1f61d76a",
    ),
    expected: [/3\.2/, /auth_on_redirect|Authorization|credentials/i, /Accept-Encoding|gzip|compress/i],
  },
  {
    kind: "incident",
    tuned: true,
    prompt:
      "Finance says that customers couldn't get their invoices for a while this morning. From the logs here, when did it start and end, and why did it happen?",
    material: incident({
      seed: 53,
      route: "/api/invoices",
      status: 500,
      from: "09:52:19",
      until: "10:14:03",
      symptom: "render failed: EROFS: read-only file system, open '/srv/spool/out.tmp'",
      events: {
        "08:26:40": "kernel: TCP: request_sock_TCP: Possible SYN flooding on port 9100. Sending cookies.",
        "09:47:02": "deploy[5120]: released storefront 3.1.0",
        "09:52:16": "kernel: EXT4-fs (vdc1): journal commit I/O error after volume snapshot snap-7731, remounting",
        "10:03:55": "systemd[1]: Restarted shop.service.",
        "10:14:01": "sudo[5877]: oncall : COMMAND=/usr/local/sbin/repair-volume /dev/vdc1",
      },
    }),
    expected: [/9:52/, /10:1[34]/, /vdc1|snap-7731|EXT4|journal/i],
  },
];
