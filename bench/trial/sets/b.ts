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
    prompt: "What broke in ci.log? Do the failures have anything in common?",
    material: elementpathLog("unittest", "MONTH_DAYS_LEAP if isleap(target_year) else MONTH_DAYS", "MONTH_DAYS"),
    expected: [/months2days/, /locale/i],
  },
  {
    kind: "failure",
    tuned: true,
    prompt: "I can't see a failing test in ci.log, yet the job is red. Why?",
    material: tinyexprLog("if (s.type != TOK_END) {\n        te_free(root);", "if (s.type != TOK_END) {"),
    expected: [/leak/i, /new_expr|te_compile/],
  },
  {
    kind: "failure",
    tuned: true,
    prompt: "Have a look at ci.log and tell me why the build failed.",
    material: postalMimeLog(
      "tap",
      "src/postal-mime.js",
      "MAX_HEADERS_SIZE = 2 * 1024 * 1024",
      "MAX_HEADERS_SIZE = 2 * 1024",
    ),
    expected: [/header/i, /2,?048|2 ?Ki?B/],
  },
  {
    kind: "failure",
    tuned: true,
    prompt: `Something is broken here. Run ${JSONPATH_TESTS} and find the faulty line.`,
    material: brokenJsonpath(
      "jsonpath/env.py",
      "self._lt(right, left) or self._eq(left, right)",
      "self._lt(left, right) or self._eq(left, right)",
    ),
    expected: [/env\.py/, />=/],
  },
  {
    kind: "pdf",
    tuned: true,
    prompt:
      "From nettle.pdf: how much entropy does the random generator want before it reseeds, for each of its pools?",
    material: manual("nettle"),
    expected: [figure("100"), figure("160"), /two|\b2\b/i],
  },
  {
    kind: "pdf",
    tuned: true,
    prompt: "What nonce lengths does nettle.pdf allow for CCM, and for UMAC?",
    material: manual("nettle"),
    expected: [figure("7"), figure("14"), figure("1"), figure("16")],
  },
  {
    kind: "pdf",
    tuned: true,
    prompt:
      "R CMD check complains that my installed package is too large. According to R-ints.pdf, what is the limit and how can I raise it?",
    material: manual("R-ints"),
    expected: [/_R_CHECK_PKG_SIZES_THRESHOLD_/, /\b5\b|\b5M/i],
  },
  {
    kind: "pdf",
    tuned: true,
    prompt: "In R-ints.pdf, which type numbers stand for byte code, weak references and raw vectors?",
    material: manual("R-ints"),
    expected: [figure("21"), figure("23"), figure("24")],
  },
  {
    kind: "table",
    tuned: true,
    prompt: "How many emoji in en/data.json come in skin tones, and how many such variants are there altogether?",
    material: npmFile("emojibase-data", "15.3.2", "en/data.json"),
    expected: [figure("323"), figure("1875")],
  },
  {
    kind: "table",
    tuned: true,
    prompt: "Finance sent shipments.tsv. How many of Bluefin's delivered shipments were more than five days late?",
    material: freightExport(21, "shipments.tsv", "\t", "utf16le"),
    expected: [figure("677")],
  },
  {
    kind: "table",
    tuned: true,
    prompt:
      "From freight.db, what did the Nordic depots' shipments cost in the last quarter of 2025, leaving out cancelled ones?",
    material: freightDatabase(22),
    expected: [figure("870703.95")],
  },
  {
    kind: "locate",
    tuned: true,
    prompt:
      "Fetching from one provider fails on some messages with \"Cannot read properties of undefined (reading '0')\". The server's response for them has `THREADID NIL`. Where do we fix it?",
    material: checkout("postalsys/imapflow", "593b805ed88d62bf7200a1a2ef081ce49f9162c0"),
    expected: [/tools\.js/, /getArray|formatMessageResponse/],
  },
  {
    kind: "locate",
    tuned: true,
    prompt:
      "Issue: searching with { not: { from: 'a', seen: true } } negates only the first condition. Where does that go wrong?",
    material: checkout("postalsys/imapflow", "89553da9cf78714ce9e59e8278f9ea2795838934"),
    expected: [/search-compiler/, /parenthes|group/i],
  },
  {
    kind: "locate",
    tuned: true,
    prompt: String.raw`The query $['a\\'], whose name ends in an escaped backslash, gives a syntax error. Where is the bug?`,
    material: checkout("jg-rp/python-jsonpath", "20812aa569bb6f3a8fa85b55017e6b331109d505"),
    expected: [/lex\.py/, /quote_pattern/],
  },
  {
    kind: "locate",
    tuned: true,
    prompt:
      "A user reports that a patch which adds at /items/2 is refused when the list has two items, though the RFC allows it. Which code has to change?",
    material: checkout("jg-rp/python-jsonpath", "20b2bbdaf48c76f8a7d54e79a10a47f1e7b83bb4"),
    expected: [/OpAdd\b/],
  },
  {
    kind: "trace",
    tuned: true,
    prompt:
      "Trace what happens when Microsoft 365 throttles a fetch: where is that noticed, how does it reach the fetch command, and how many times do we try?",
    material: checkout("postalsys/imapflow"),
    expected: [/settleRequest|imap-flow\.js/, /ETHROTTLE/, /\b4\b|four/i],
  },
  {
    kind: "trace",
    tuned: true,
    prompt:
      "What stops `$..x` from running for ever on data that contains itself? Show me where it is checked, the limit, and what the caller gets.",
    material: checkout("jg-rp/python-jsonpath"),
    expected: [/_visit|segments\.py/, figure("100"), /JSONPathRecursionError/],
  },
  {
    kind: "trace",
    tuned: true,
    prompt: "Who calls formatFlag in lib? Give me each place, and say what it does there when a flag is refused.",
    material: checkout("postalsys/imapflow"),
    expected: [/search-compiler/, /store/, /append/],
  },
  {
    kind: "trace",
    tuned: true,
    prompt: "When did we first start to retry throttled FETCH commands? I need the commit and its date.",
    material: checkout("postalsys/imapflow"),
    expected: [/07a9aea/, /2023/],
  },
  {
    kind: "review",
    tuned: true,
    prompt:
      "Review the changes from the tag `released` to HEAD before we ship them. Which queries that work today will break or change their meaning with default settings?",
    material: release(
      "jg-rp/python-jsonpath",
      "da2340e2198f79fc9db948abec7a480782f2f967",
      "6d168dbde8742adc7a2a1c0c5367a633620aa821",
    ),
    expected: [/unquoted|singular|bare/i, /float|leading zero/i],
  },
  {
    kind: "incident",
    tuned: true,
    prompt:
      "We had a burst of 500s today. Going by the three logs here, what was affected, for how long, and what was the root cause?",
    material: incident({
      seed: 23,
      route: "/api/invoices",
      status: 500,
      from: "10:17:31",
      until: "10:44:10",
      symptom: "could not render document: EACCES, open '/var/spool/shop/out.tmp'",
      events: {
        "08:55:19": "kernel: TCP: request_sock_TCP: Possible SYN flooding on port 9100. Sending cookies.",
        "10:09:50": "deploy[6011]: released storefront 2.8.0",
        "10:17:29":
          "ansible-file[6240]: Invoked by playbook harden-hosts.yml with dest=/var/spool recurse=True owner=root mode=0750",
        "10:44:09": "sudo[6733]: oncall : COMMAND=/usr/bin/chown -R shop /var/spool/shop",
      },
    }),
    expected: [/invoices/, /10:17|2[67] ?m/, /ansible|harden-hosts/i],
  },
];
