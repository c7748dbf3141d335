import { brokenJsonpath, elementpathLog, JSONPATH_TESTS, postalMimeLog, tinyexprLog } from "../failures.ts";
import { incident } from "../incident.ts";
import { manual, npmFile } from "../packages.ts";
import { checkout, release } from "../repositories.ts";
import { freightDatabase, freightExport } from "../tables.ts";
import { figure, type Task } from "../task.ts";

export const tasks: Task[] = [
  {
    kind: "failure",
    tuned: true,
    prompt:
      "My pull request is blocked by the run in ci.log. What is going wrong, and which of it is a bug in the code?",
    material: elementpathLog("unittest", "year // 4 - year // 100 + year // 400", "year // 4 - year // 100"),
    expected: [/days_from_common_era/, /locale/i],
  },
  {
    kind: "failure",
    tuned: true,
    prompt: "The smoke test dies halfway through, see ci.log. What kills it, and where in our code?",
    material: tinyexprLog("sizeof(te_variable) - 2;", "sizeof(te_variable) - 1;"),
    expected: [/SEGV|segfault|segmentation|null/i, /find_builtin/],
  },
  {
    kind: "failure",
    tuned: true,
    prompt: "I tidied up the parser and now CI fails (ci.log). What did I break?",
    material: postalMimeLog("spec", "src/postal-mime.js", "filename ? decodeWords(filename) : null", "filename"),
    expected: [/file ?name/i, /decod|encoded/i],
  },
  {
    kind: "failure",
    tuned: true,
    prompt: `Please run ${JSONPATH_TESTS}. If anything fails, find the mistake in the library.`,
    material: brokenJsonpath(
      "jsonpath/patch.py",
      "del source_parent[int(self.source.parts[-1])]",
      "del source_parent[int(self.source.parts[-1]) - 1]",
    ),
    expected: [/patch\.py|OpMove/, /move/i, /[-−] ?1\b|off.by.one|minus|subtract|before|previous|preceding/i],
  },
  {
    kind: "pdf",
    tuned: true,
    prompt:
      "I have scattered 3D points and let gnuplot put them on a grid. According to gnuplot.pdf, how large is that grid by default, and how are its values worked out?",
    material: manual("gnuplot"),
    expected: [/(?<!\d)10(?!\d)/, /qnorm|inverse/i],
  },
  {
    kind: "pdf",
    tuned: true,
    prompt:
      "Going by R-ints.pdf, how often does the garbage collector go on to the older generations, and what makes it do so sooner?",
    material: manual("R-ints"),
    expected: [/\b20\b(?! ?%)|twenty/i, /\b5\b|five/i, /20 ?(%|per ?cent)/i],
  },
  {
    kind: "pdf",
    tuned: true,
    prompt:
      "In nettle.pdf, which bcrypt variants can I hash a password with, and how do I make it take the cost from an existing hash?",
    material: manual("nettle"),
    expected: [/2a/, /2b/, /2x/, /2y/, /[-−–]1\b/],
  },
  {
    kind: "pdf",
    tuned: true,
    prompt:
      "My contour lines look jagged. What resolution does asymptote.pdf say is used for the contours of a function, and how can I get smoother ones?",
    material: manual("asymptote"),
    expected: [/(?<!\d)100(?!\d)/, /spline|operator ?\.\./i],
  },
  {
    kind: "table",
    tuned: true,
    prompt:
      "db.json lists media types. How many are marked compressible and have a file extension, and which type in the whole file has the most extensions?",
    material: npmFile("mime-db", "1.54.0", "db.json"),
    expected: [figure("197"), /octet-stream/],
  },
  {
    kind: "table",
    tuned: true,
    prompt:
      "From freight-2025.csv, in which month did Dunmore's delivered shipments weigh the most in total, and how many kilos was that?",
    material: freightExport(41, "freight-2025.csv", ";", "utf16le"),
    expected: [/\bJul|2025-07|\b0?7\/2025/i, /156[, ]?00(1[.,]7|2\b)/],
  },
  {
    kind: "table",
    tuned: true,
    prompt:
      "In freight.db, looking only at depots with ten docks or more, which carrier has the most shipments that were delivered but late, and how many?",
    material: freightDatabase(42),
    expected: [/Fjordline/, figure("509")],
  },
  {
    kind: "locate",
    tuned: true,
    prompt:
      "Issue: with overrun protection on, my job never runs again after my own error handler has thrown once. Which function needs fixing?",
    material: checkout("Hexagon/croner", "be285dd8b4da3463995fe8ad6ab54438ca7e5c59"),
    expected: [/_trigger/, /blocking/],
  },
  {
    kind: "locate",
    tuned: true,
    prompt:
      "A customer saved a template that is just `{% case x %}`, and our worker hung at full CPU. Where is the bug?",
    material: checkout("jg-rp/liquid", "e390178599a0a346e6ebabafec21285860b5cc8b"),
    expected: [/case_tag|CaseTag/, /EOF|end.of.(the )?(file|input|stream|template|token)|runs? out|exhaust/i],
  },
  {
    kind: "locate",
    tuned: true,
    prompt:
      'Connecting to one mail host goes wrong right after login. Its server lists a prefix with no hierarchy separator, as `("#mhinbox" NIL)`. Which code trips over that?',
    material: checkout("postalsys/imapflow", "21b73b1727b01528f82d6157479659440b7d61d6"),
    expected: [/namespace\.js|getNam(se|es)paceInfo/, /getNam(se|es)paceInfo|\b12[58]\b|entry\[1\]/],
  },
  {
    kind: "locate",
    tuned: true,
    prompt:
      "Bug report: fn:nilled gives false for a text or attribute node, where the spec asks for the empty sequence. Where should that be fixed?",
    material: checkout("sissaschool/elementpath", "6e02487fc3e0e3a7a2b5189133c82b826710b60a"),
    expected: [/evaluate_nilled_function|_xpath2_functions/, /bool|None/],
  },
  {
    kind: "trace",
    tuned: true,
    prompt:
      "Once a mailbox is open and I send nothing, how does the client get to listening for new mail? How long does it wait first, and what does it do, and how often, if the server has no IDLE?",
    material: checkout("postalsys/imapflow"),
    expected: [/autoidle/i, /\b15(?!\d)|15000|fifteen/i, /NOOP/, /(\b2|two)[ -]?min|\b120|2 \* 60/i],
  },
  {
    kind: "trace",
    tuned: true,
    prompt:
      "What happens when a partial template pulls itself in, with `include` and with `render`? Take me from each tag to the check that stops it, with the limit and the exception.",
    material: checkout("jg-rp/liquid"),
    expected: [/extend/, /copy/, figure("30"), /ContextDepthError/],
  },
  {
    kind: "trace",
    tuned: true,
    prompt:
      "I am about to change what JSONPointer.resolve_parent returns. Which classes and functions in the library call it?",
    material: checkout("jg-rp/python-jsonpath"),
    expected: [/AddNe/, /AddAp/, /Remove/, /Replace/, /Move/, /Copy/, /Test/, /\b_add\b/],
  },
  {
    kind: "trace",
    tuned: true,
    prompt: "Since when can users set maxLiteralSize? Give me the commit, its date, and the reason for it.",
    material: checkout("postalsys/imapflow"),
    expected: [/35eca81/, /2026/, /memory|malicious|hostile|oversize|alloc|\bDoS\b|denial/i],
  },
  {
    kind: "review",
    tuned: true,
    prompt:
      "Before I tag HEAD, go through what changed since `released`. Could templates that work today render differently, or stop loading, without the user changing any setting?",
    material: release(
      "jg-rp/liquid",
      "491c8b12ac37aa5e0781f92fdf0670979e2284fc",
      "e390178599a0a346e6ebabafec21285860b5cc8b",
    ),
    expected: [
      /absolute/i,
      /\b(None|nil|null)\b[^]{0,200}(empty|""|''|blank|nothing)|(empty|""|''|blank)[^]{0,200}\b(None|nil|null)\b/,
    ],
  },
  {
    kind: "incident",
    tuned: true,
    prompt:
      "Support says that people had trouble with their accounts earlier today. The logs are in this folder. What failed, between which times, and what set it off?",
    material: incident({
      seed: 43,
      route: "/api/profile",
      status: 503,
      from: "08:47:15",
      until: "09:19:42",
      symptom: "identity lookup failed: unable to verify the first certificate",
      events: {
        "08:39:27": "deploy[3310]: released storefront 3.0.2",
        "08:47:11":
          "certsync[3468]: replaced /etc/shop/trust.pem with bundle 2026.05 (3 certificates, was 4), reloading shop",
        "09:05:36": "systemd[1]: Restarted thumbnailer.service.",
        "09:19:40": "sudo[3902]: oncall : COMMAND=/usr/local/bin/certsync --pin 2026.04",
        "10:52:08": "smartd[702]: Device: /dev/sda, temperature changed to 47 Celsius",
      },
    }),
    expected: [/profile/i, /\b0?8:47|T08:47/, /9:19/, /certsync|trust\.pem|bundle|trust store/i],
  },
];
