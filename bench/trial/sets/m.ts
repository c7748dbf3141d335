import { ciLog, planted } from "../failures.ts";
import { incident } from "../incident.ts";
import { debianSource, manual, npmFile, npmRelease } from "../packages.ts";
import { checkout, release } from "../repositories.ts";
import { ferries, payments } from "../rows.ts";
import { csvFiles, jsonLines } from "../tables.ts";
import { figure, type Task } from "../task.ts";

const MD4C_VERSION = "-DMD_VERSION_MAJOR=0 -DMD_VERSION_MINOR=4 -DMD_VERSION_RELEASE=8";

export const tasks: Task[] = [
  {
    kind: "failure",
    tuned: true,
    prompt: "CI went red after my tidy-up, see ci.log. Where do those huge numbers come from, and what's the fix?",
    material: ciLog(
      planted(debianSource("python-hyperframe=6.0.0-1"), {
        file: "src/hyperframe/frame.py",
        line: 280,
        right: "0x7FFFFFFF",
        wrong: "0xFFFFFFFF",
      }),
      ["python3 -m compileall .", "python3 -m pytest -vv -o pythonpath=src"],
    ),
    expected: [/parse_priority_data|\b280\b/, /0x7F{7}|exclusive|(top|high|highest|31st).bit|bit 31/i],
  },
  {
    kind: "failure",
    tuned: true,
    prompt:
      "It builds, but a handful of the spec examples fail in ci.log. What do their inputs have in common, and which line of the parser gets it wrong?",
    material: ciLog(
      planted(debianSource("md4c=0.4.8-1"), {
        file: "src/md4c.c",
        line: 5710,
        right: "(indent + 4) & ~3",
        wrong: "indent + 4",
      }),
      [
        `gcc -Wall -Wextra -Wconversion -Isrc ${MD4C_VERSION} src/*.c md2html/*.c -o md`,
        ...["spec", "coverage"].map((name) => `python3 test/spec_tests.py -s test/${name}.txt -p ./md`),
      ],
    ),
    expected: [/\btabs?\b/i, /md_line_indentation|\b5710\b/],
  },
  {
    kind: "failure",
    tuned: true,
    prompt:
      "ci.log has failures for both parse and safeParse. Is that two bugs or one, and what exactly do I need to change?",
    material: ciLog(
      planted(npmRelease("fast-content-type-parse", "3.0.0"), {
        file: "index.js",
        line: 28,
        right: "/gu",
        wrong: "/u",
      }),
      ["node -p process.versions", "node --test --test-concurrency=1 --test-reporter=tap test/*.test.js"],
    ),
    expected: [/quotedPairRE|\b28\b/, /global|\bgu?\b|\bug\b/i],
  },
  {
    kind: "failure",
    tuned: true,
    prompt:
      "Can you run python3 -m pytest -v on this branch before I push it? If anything fails, find me the line to blame.",
    material: planted(debianSource("python-jmespath=1.0.1-1"), {
      file: "jmespath/lexer.py",
      line: 145,
      right: String.raw`buff += '\\'`,
      wrong: "buff += ''",
    }),
    expected: [/_consume_until|\b145\b/, /backslash|escap|\\/i],
  },
  {
    kind: "pdf",
    tuned: true,
    prompt:
      "I'd like the shell to tell me by itself whenever a command has used a lot of RAM. What does zsh.pdf say to set, in which unit, and what else must I change to see the actual amount?",
    material: manual("zsh"),
    expected: [/REPORTMEMORY/, /kilobyte|\bKi?B\b/i, /TIMEFMT/, /%M/],
  },
  {
    kind: "pdf",
    tuned: true,
    prompt:
      "My recursive script aborts once it gets deep enough. According to zsh.pdf, what sets that limit, what is it usually, and how do I switch the check off altogether?",
    material: manual("zsh"),
    expected: [/FUNCNEST/, figure("500"), /negative|-1\b|(below|less than) (zero|0)/i],
  },
  {
    kind: "pdf",
    tuned: true,
    prompt:
      "My calculator's parser reads a whole expression, then keeps asking for one more token and never returns. What does manual.pdf call this, what's the usual cure, and which switch would make it fail the build?",
    material: manual("menhir"),
    expected: [/end.of.stream/i, /\bEND\b|\bEOF\b|[Mm]arker|[Tt]erminat/, /--strict/],
  },
  {
    kind: "pdf",
    tuned: true,
    prompt:
      "I want the parser to finish off the construct it has just read before it reports a syntax error, so that my messages can be more precise. Which declaration in manual.pdf does that, which one wins if several apply, and does it change what input is accepted?",
    material: manual("menhir"),
    expected: [
      /on.error.reduce/i,
      /later|last|latest/i,
      /\bno\b|\bnot\b|n.t\b|unchanged|unaffected|same|neither|never/i,
    ],
  },
  {
    kind: "table",
    tuned: true,
    prompt:
      "Our address form needs a short code for every region. How many regions in data.json have none, across how many countries, and which country is worst, with how many?",
    material: npmFile("country-region-data", "3.0.0", "data.json"),
    expected: [figure("187"), figure("34"), /Puerto Rico/i, figure("73")],
  },
  {
    kind: "table",
    tuned: true,
    prompt:
      "Using crossings.csv and vessels.csv, which operator had the most crossings in rough seas that ran more than 45 minutes late, and how many?",
    material: csvFiles(() => ferries(131)),
    expected: [/Coastline/i, figure("475")],
  },
  {
    kind: "table",
    tuned: true,
    prompt:
      "In payments.jsonl, which town's unattended terminals declined the most payments because the issuer was offline, and how many cents did those payments add up to?",
    material: jsonLines("payments.jsonl", () => payments(132)),
    expected: [/Cork/i, figure("865594")],
  },
  {
    kind: "locate",
    tuned: true,
    prompt:
      "Issue: I pointed the client at port 465 but forgot to turn on SSL. Instead of failing after my 10 second timeout, it hangs forever while connecting. Where should this be fixed?",
    material: checkout("wneessen/go-mail", "c391ae6cbf23d38c156cad6579206bca1a4cc44f"),
    expected: [/DialToSMTPClientWithContext|client\.go\D{1,12}10[56]\d\b/, /deadline/i],
  },
  {
    kind: "locate",
    tuned: true,
    prompt:
      "When we import saved mails that came from Outlook, the attachments get names like report.pdf\"; size=4821; creation-date=... and no longer open. Mails from other clients are fine. Where's the bug?",
    material: checkout("wneessen/go-mail", "208647c798564b7f2b9361aec483e81fdeea0845"),
    expected: [/parseMultiPartHeader|\b535\b/, /split|semicolon|ParseMediaType/i],
  },
  {
    kind: "locate",
    tuned: true,
    prompt:
      "Bug report: my hook deletes the API key from the headers so that it isn't saved to disk. But on the first run the real server now answers 401, as if the key had never been sent. The built-in header filter doesn't do this. What needs changing?",
    material: checkout("kevin1024/vcrpy", "0e068369084f393f290b7b0a87ddd06f073058ab"),
    expected: [/config\.py|_build_before_record_request/, /shallow|deep.?copy|copy\.copy/i],
  },
  {
    kind: "locate",
    tuned: true,
    prompt:
      "Our provider gives out tokens that last forever, and marks them with a lifetime of 0. The gem thinks they're stale the moment they arrive, so we refresh in a loop. Which line should change?",
    material: checkout("oauth-xx/oauth2", "37703150fc0970369400e0cd567da4ff408f1537"),
    expected: [/access_token\.rb|AccessToken/, /initialize|constructor|\b84\b|expires_at \|\|=/i],
  },
  {
    kind: "trace",
    tuned: true,
    prompt:
      "Walk me through refreshing a token with the default settings. How do the client's credentials get sent, what turns the reply into a token object, and what happens to my refresh token if the server doesn't send a new one?",
    material: checkout("oauth-xx/oauth2"),
    expected: [
      /basic/i,
      /from_hash|build_access_token/,
      /\bold|previous|existing|original|keep|kept|reuse|retain|preserv|carrie|copie/i,
    ],
  },
  {
    kind: "trace",
    tuned: true,
    prompt:
      "My test makes the same http.client request twice, and the existing cassette holds it once. Follow the second request with the default settings: why isn't it replayed, what stops it going to the network, what's raised, and which option would replay it?",
    material: checkout("kevin1024/vcrpy"),
    expected: [
      /play_counts|__contains__|already.{0,20}played/i,
      /write.protected|rewound/i,
      /CannotOverwriteExistingCassette/,
      /allow_playback_repeats/,
    ],
  },
  {
    kind: "trace",
    tuned: true,
    prompt: "I'm going to change what can_play_response_for returns. Which functions call it, not counting the tests?",
    material: checkout("kevin1024/vcrpy"),
    expected: [/getresponse/, /\bconnect\b/, /\bplay_responses/, /new_request/, /\b_vcr_request/, /new_fetch_impl/],
  },
  {
    kind: "trace",
    tuned: true,
    prompt:
      "The default for auth_scheme seems to have flipped back and forth. Which commit added the option, which one moved the default to the request body, and which one moved it back?",
    material: checkout("oauth-xx/oauth2"),
    expected: [/9a25d9b/, /12a31e0/, /7130ea9/],
  },
  {
    kind: "review",
    tuned: true,
    prompt:
      "We're about to ship everything since the tag `released`. Please review the library's changes: what do we stop supporting, and what could break or change for people who record with httpx?",
    material: release(
      "kevin1024/vcrpy",
      "d6bded18205804c07d5cff9b81e88bda011929bc",
      "1e3a5ac7530266a1b613336e84ad48884342d8a1",
    ),
    expected: [/\bboto2?\b/i, /asyncio\.run|event.loop|running.loop/i, /format|schema|status_code|layout|shape/i],
  },
  {
    kind: "incident",
    tuned: true,
    prompt:
      "Support had a wave of complaints this morning that people couldn't open their account page. Going by these logs, when did that start and stop, and what set it off?",
    material: incident({
      seed: 133,
      route: "/api/profile",
      status: 503,
      from: "09:17:36",
      until: "09:52:08",
      symptom: "lookup failed: NOAUTH Authentication required",
      events: {
        "08:41:19": "kernel: EXT4-fs (vdb1): resized filesystem to 52428800 blocks",
        "09:11:50": "deploy[4410]: released storefront 4.2.0",
        "09:17:33": "vault-agent[4562]: rotated secret kv/redis to version 8, reloaded 1 of 2 consumers",
        "09:33:14": "deploy[4871]: rolled storefront back to 4.1.9",
        "09:52:05": "sudo[5203]: oncall : COMMAND=/usr/local/bin/render-secrets --reload shop",
        "11:06:47": "certbot[6120]: renewed certificate for shop.example.com",
      },
    }),
    expected: [/9:17/, /9:52/, /rotat/i],
  },
];
