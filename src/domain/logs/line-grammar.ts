/** What a line of a log is. */
export type Kind =
  /** A CI step or shell command starts, ends well, or ends badly. */
  | "command"
  | "stepPassed"
  | "stepFailed"
  /** A CI service's last word on the whole job. */
  | "jobPassed"
  | "jobFailed"
  /** A runner's or build tool's own count or verdict. */
  | "summaryPassed"
  | "summaryFailed"
  /** A wrapper such as make or npm repeats that something below it failed. */
  | "echo"
  /** Names a test that failed. */
  | "test"
  /** A compiler's or linter's error, with its place. */
  | "diagnostic"
  /** The program died: a panic, a signal, a timeout. */
  | "crash"
  /** An error or exception with its message. A passing run may print these too. */
  | "error"
  /** Logged at the error level, and no more is known. */
  | "logged"
  /** Part of a failed comparison: expected, actual, a diff. */
  | "assertion"
  /** Has a word of trouble, and no more is known. */
  | "trouble"
  | "warning"
  | "frame"
  | "libraryFrame"
  /** A test that passed or was skipped. */
  | "testPassed"
  /** A test that started, a download, a compiled file. */
  | "progress"
  /** A tool's standing advice, which is the same for every failure. */
  | "advice"
  /** A step's own source, which GitHub prints before its output. Whatever it says has not happened. */
  | "script"
  | "blank"
  | "plain";

/** A cleaned line. Several share a number where one line of the file was redrawn, or holds many XML elements. */
export interface Line {
  readonly number: number;
  readonly text: string;
  readonly kind: Kind;
  /** Equal for lines that differ only in their numbers. */
  readonly shape: number;
  /** Part of it was printed in red. */
  readonly red: boolean;
  /** It only quotes something, such as a run that a test printed. */
  readonly isQuoted?: boolean;
  /** The baseline has it too. */
  readonly isUsual?: boolean;
}

export const kindsOf = (...kinds: ReadonlyArray<Kind>): ReadonlySet<Kind> => new Set(kinds);

export const FRAMES = kindsOf("frame", "libraryFrame");

/**
 * How tools print each kind of line. The first kind with a matching pattern wins. Patterns see a line without its
 * indentation, log level or process label. One that should be found anywhere in a long log needs a cue in line-hashes.ts.
 */
const GRAMMAR: ReadonlyArray<readonly [Kind, ReadonlyArray<RegExp>]> = [
  // A numbered line of quoted source may hold any word.
  ["plain", [/^(?:\d+ [|│]|(?:>|\d+) +\d+ │)/]],
  [
    "jobFailed",
    [/^Done\. Your build exited with [1-9]/, /^Your build has been stopped/, /^Finished: (?:FAILURE|UNSTABLE)$/],
  ],
  [
    "jobPassed",
    [/^(?:Done\. Your build exited with 0|Job succeeded$|Finished: SUCCESS$|Cleaning up orphan processes$)/],
  ],
  [
    "stepFailed",
    [
      /^(?:The command .*|[^"]*") (?:failed and )?exited with [1-9]\d*(?:\.$| during)/,
      /^(?:Error: )?Process completed with exit code [1-9]/,
      /^(?:ERROR: Job failed|ERROR: script returned exit code|Exited with code (?:exit status )?[1-9])/,
      /^(?:Bash|PowerShell|Cmd\.exe|Command) exited with code '?-?[1-9]/,
      /^(?:No output has been received in|Too long with no output|The (?:job|log) .*exceeded the maximum)/,
    ],
  ],
  ["stepPassed", [/^(?:The command .*|[^"]*") exited with 0\.$/]],
  ["command", [/^(?:\$ \S|##\[group\]Run |##\[section\]Starting: |Post job cleanup\.$)/]],
  [
    "testPassed",
    [
      /^(?:[✓✔√]|\[\+\]|ok \d|--- (?:PASS|SKIP)|\[ +OK +\]|not ok .*# (?:TODO|SKIP)|<testcase .*\/>$)/,
      /^(?:(?:PASS(?:ED)?|SKIP(?:PED)?|XFAIL|XPASS)(?:[ :]|(?<!PASS)$)|Passed \S+ \[)/,
      /^(?:Tests run: \d+, Failures: 0, Errors: 0|(?:\S+ )?[.sxX]{4,} *(?:\[ *\d+%\]|\d+ \/ \d+.*)?$)/,
      /(?:\.\.\. +Passed +[\d.]+ sec$|\sXFAIL REASON:)/,
      / (?:\.\.\. ?(?:ok|OK|ignored)|PASSED|SKIPPED|XFAIL(?: \(.*\))?)(?: +\[ *\d+%\])?$/,
    ],
  ],
  [
    "progress",
    [
      /^(?:=== (?:RUN|PAUSE|CONT)|\[ +RUN +\]|# Subtest: |TEST \d+\/\d+ |Start +\d+: \S+$|console\.(?:log|info|debug|warn|error)$|=+ test session starts|RUN +v\d|TAP version)/,
      /^(?:Download(?:ing|ed)|Compiling|Checking|Installing|Fetching|Unpacking|Collecting|Running|running \d+ tests?)\b(?!.*\b(?:failed|FAILED|ERROR|[Ee]rror)\b)/,
      /^(?:=+ (?:FAILURES|ERRORS|warnings summary|short test summary info) =+$|_+ coverage: platform )/,
      /^(?:\[ *\d+%\]|\[ *\d+(?:\/| of )\d+\]) (?:Buil|Compil|Link|Generat)/,
    ],
  ],
  [
    "summaryFailed",
    [
      /^(?:=+ )?(?:\d+ \w+, )*[1-9]\d* (?:failed|errors?)\b(?:,| in [\d.]+ ?s|$)/,
      /^(?:(?:Test Suites|Test Files|Tests|Snapshots|Specs|Suites):? +(?=\d)|Summary \[|test result:).*\b[1-9]\d* (?:failed|timed out)/,
      /^Errors +[1-9]\d* errors?$/,
      /^(?:[#ℹ] (?:fail|cancelled|FAIL:|ERROR:) +[1-9]|[1-9]\d* failing$|test result: FAILED|FAIL$|FAIL\t)/,
      /^(?:BUILD FAIL(?:ED|URE)|Build FAILED|\*\* \w+ FAILED \*\*|Test Run Failed|Failed! +-|FAILURES!|ERRORS!)/,
      /^(?:FAILED \((?:\w+ )?\w+=|Result: FAIL|Found (?:\d+ warnings? and )?[1-9]\d* errors?\b|!+ (?:Keyboard)?Interrupt)/,
      /^✖ \d+ problems? \([1-9]/,
      /^(?:Executed )?\d+ (?:tests?|examples?|specs?|runs|doctests?|scenarios?)\b.*\b[1-9]\d* (?:fail|errors?\b)/,
      /^(?:Tests|Total|Passed)\b.*\b(?:Failures|Errors|[Ff]ailed):? [1-9]/,
      /^(?:\d+% tests passed, |\*\*\* |\[ +FAILED +\] )?[1-9]\d* (?:of \d+ )?(?:tests?|TESTS?)(?: failed| FAILED|, listed)/,
      // A run can fail though each of its tests passed: by a threshold, by being stopped, or by finding no tests.
      /^(?:ERROR: Coverage|Jest: .*[Cc]overage|FAIL Required test coverage|Coverage (?:failure|test failed)|ESLint found too many)/,
      /^(?:[#ℹ] Error: .* coverage does not meet|(?:Line |Branch )?[Cc]overage .* is below the expected|SimpleCov failed)/,
      /^(?:!+ (?:_pytest\.outcomes\.Exit|Exit:|stopping after)|Test [Rr]un (?:Aborted|was interrupted)|The active test run was aborted)/,
      /^(?:[1-9]\d* (?:interrupted$|errors? w(?:as|ere) not a part of any test)|Timed out waiting \S+ for the (?:entire )?test)/,
      /^(?:ERROR! Test suite aborted|● +Cannot log after tests are done|Errors while running CTest|error during close )/,
      /^(?:=+ )?(?:no tests ran|\d+ deselected|\d+ warnings?)(?:, \d+ warnings?)? in [\d.]+ ?s/,
      /^(?:NO TESTS RAN|No test(?:s| files) found, exiting with code [1-9]|error: no tests to run)/,
      /\S -> \[Help 1\]$/,
      /^(?:<\?xml[^>]*>)?<testsuites? [^>]*(?:failures|errors)="[1-9]/,
    ],
  ],
  [
    "summaryPassed",
    [
      /^(?:=+ )?[1-9]\d* passed(?:, \d+ \w+(?: \w+)?)* (?:in [\d.]+ ?s|\([\d.]+m?s?\))/,
      /^(?:Tests:?|Summary \[.*run:) +(?:\d+ (?:skipped|todo), )*[1-9]\d* passed/,
      /^(?:[#ℹ] fail +0$|[1-9]\d* passing \(|test result: ok\.|ok +\t\S+\t|OK(?: \(.*\))?$|PASS$)/,
      /^(?:BUILD SUCCESS|Build succeeded|\*\* \w+ SUCCEEDED \*\*|Test Run Successful|Passed! +-|Result: PASS)/,
      /^(?:Found (?:\d+ warnings? and )?0 errors|Success: no issues found|All checks passed|All tests (?:passed|successful)|100% tests passed)/,
      /^(?:✖ \d+ problems? \(0 errors|\[ +PASSED +\] \d|Finished (?!`?(?:test|bench)).* target\(s\) in )/,
      /^[1-9]\d* (?:tests?|examples?|specs?|runs)\b.* 0 failures/,
      /^<\/testsuites?>/,
    ],
  ],
  [
    "advice",
    [
      /^npm (?:ERR!|error)(?:$| (?:code ELIF|errno|This is|A complete log|Make sure|If you do|not with|Tell the|You can get|Or if|There is|Please incl|argv|node |npm |Linux|Darwin|Failed at| {2}|\S+\.log$))/,
      /^(?:To see the full stack|Re-run Maven|For more information about|-> \[Help|\[Help \d|After correcting the)/,
      /^(?:\* (?:Try:|Get more help)|(?:> )?Run with --|info Visit http|note: [Rr]un with `RUST_BACKTRACE)/,
      /^(?:-- Docs: http|npm notice|Node\.js v\d|##\[endgroup\]|-+BEGIN |[A-Za-z\d+/]{60,}={0,2}$)/,
    ],
  ],
  [
    "echo",
    [
      /^(?:g?make|mingw32-make)(?:\[\d+\])?: \*\*\* .*(?:Error \d|Waiting for)/,
      /^(?:npm (?:ERR!|error) (?:Test failed|Exit status|Lifecycle script|command failed)|ninja: build stopped)/,
      /^(?:error Command failed|\[?ELIFECYCLE\b|error: (?:[Cc]ould not compile|test failed|aborting due|Recipe))/,
      /^(?:FAILURE: Build failed|rake aborted|exit status [1-9]|[1-9]\d* errors? generated)/,
      /^(?:(?:Process|Command|Script) )?[Ee]xit(?:ed|ing)?(?: with)?(?: exit)? (?:code|status):? -?[1-9]\d*\.?$/,
      /^\S+:\d+: recipe for target/,
    ],
  ],
  [
    "test",
    [
      /^(?:--- FAIL|not ok\b|\[ +FAILED +\]|\[-\] |\[(?:FAIL|Fail)\]|[✕✗✘×✖] (?!failing tests|[\w-]+\([\w/-]+\): )|● (?!Console))/,
      /^(?:FAIL(?:ED|URE)?|Failure|Error Trace)(?:[ :]|$)/,
      /^(?:ERROR:? \S+(?:\.py\b| \(\S+\)$)|Failed \S+.* \[[<\d ]+m?s\]$|# +Failed test)/,
      /^(?:[─-]+ (?:\d+\. )?(?:Failure|Error)[: ]|(?:Failure|Error) (?:→|->) |Failed example:$)/,
      /(?: \[E\]|\*failed\*|(?<!\.py:\d{1,7}:)\s(?:FAIL|Failed) ?(?:\([\d.]+ ?m?s\))?)$/,
      /^(?:_{3,} .+ _{3,}$|_{1,2} \S{2,}.* _{1,3}$|_ [\w.]+\[.*…$|-{4} \S+ stdout -{4}$|\d+\) \S|<testcase )/,
      /(?:\sFAILED(?: +\[ *\d+%\]| \(.*\))?$|\*\*\* ?(?:FAILED|Failed)|\.\*\*\*(?:Timeout|Not Run|Exception)|<<< (?:FAILURE|ERROR)!|\.\.\. ?(?:FAIL|ERROR)$|\[FAIL(?:ED)?\])/,
    ],
  ],
  [
    "warning",
    [
      /^(?:npm (?:WARN|warn)|warn(?:ing)?\b|WARN(?:ING)?\b(?!: (?:DATA RACE|\w+Sanitizer))|Warning\b|DEPRECAT|\d+:\d+ +(?:warning|⚠)|[!⚠] [\w-]+\([\w/-]+\): )/,
      /^\S+ ?(?:warning\b|Warning:|\w+Warning:)/,
      /^\S+: In (?:function|member function|file)/,
    ],
  ],
  [
    "diagnostic",
    [
      /^\S+(?: -)? (?:fatal )?[Ee]rror(?: [A-Z]+\d+|\[[\w-]+\]):/,
      /^(?!\S+_test\.go:\d+: )\S+[:(]\d[\d,-]*\)?: ?(?:fatal |syntax |parse )?(?:[Ee]rror|ERROR)\b/,
      /^(?:error(?:\[\w+\]| [A-Z]+\d+):|\d+:\d+ +(?:error|✖)|e: \S+|CMake Error|ERROR in |\S+\.(?:java|kt):\[\d+,\d+\])/,
      /^(?:vet: )?\S+\.\w+:\d+:\d+: (?!note|info|warning| )/,
      /^(?:❌ |! (?:\w+ )+Error|! Undefined control|\S+:\d+:\d+ lint\/|[A-Z]{1,3}\d{3,4} (?:\[\*\] )?[A-Z`]|\^-+\^? SC\d)/,
      /^[x×] [\w-]+\([\w/-]+\): /,
      /(?:undefined reference to|^Undefined symbols for)/,
    ],
  ],
  [
    "crash",
    [
      /^(?:panic:|fatal error:|Fatal Python error|(?:PHP )?(?:Fatal|Parse) error|FATAL ERROR|Exception in thread)/,
      /^(?:thread '.*panicked at|Unhandled (?:exception|Rejection)|Killed(?:$|:)|WARNING: DATA RACE)/,
      /^\S+: (?:line )?\d+: .*: (?:No such file|Permission denied|unbound variable)/,
      /(?:Segmentation fault(?:$|:| [ (])|core dumped|(?:ERROR|WARNING): \w+Sanitizer|: command not found|sh: (?:\d+: )?\S+: not found$|Abort trap)/,
      /^(?:==\d+== (?:Invalid (?:read|write|free)|ERROR SUMMARY: [1-9])|process didn't exit successfully: .*\(signal: )/,
      /^(?:BEGIN failed--|Execution of \S+ aborted|\S+: Error is not recoverable|\S+: Exiting with failure)/,
    ],
  ],
  ["assertion", [/^(?:E(?: {2,}|$)|>(?: {2,}\S| \d+ \|)|@@ |expect\(.*\)\.)/]],
  [
    "error",
    [
      /^(?:Caused by: |Uncaught |\*\* \()?(?:[\w$\\]+(?:\.|::))*\w*(?:Error|Exception|Failure|AssertionFailed)(?: \[\w+\])?(?:[:)]|$| in | at )/,
      /^(?:error|ERROR|fatal|FATAL|Fatal|E|npm (?:ERR!|error)|Traceback|Execution failed for|Failed to execute goal)[: ]/,
      /^(?:<(?:failure|error)\b|Failure\/Error:|Error Message:|Failed asserting|[Aa]ssertion\b.*failed|g?make.*: \*\*\*)/,
      /^(?:[\w./-]+: ){1,2}(?:fatal )?(?:error|ERROR)\b/,
      /^(?:\S+_test\.go:\d+: |\S+:\d+: Failure$|\S+:\d+:in [`'].*': \S|\* What went wrong:)/,
      /^(?:\| +(?:\w+\.)*\w*(?:Error|Exception|ExceptionGroup): |Can't locate \S+ in @INC)/,
      /^\S+ \| Error: |\((?:ERROR|FATAL)\):/,
    ],
  ],
  [
    "frame",
    [
      /^(?:[Aa]t .*(?:[:(](?:line |\s)?\d+|\(Native Method\)|\(Unknown Source\)|<anonymous>|native\))|File ".*", line \d)/,
      /^(?:(?:❯|-->|#|from|test at|location:) (?:\S+ )?\S+:\d+|#\d+ +\S|\d+: +(?:0x|\S+::)|\.\.\. \d+ more|\| +File ".*", line \d)/,
      /^(?:,-|╭─)\[\S+:\d+:\d+\]/,
      /^(?:async |new )?\S+ \(\S+:\d+:\d+\)$/,
      /^\S+\.\w+:\d+(?::\d+)?(?:$|:? ?in |:$|: \w+(?:Error|Exception)$| \+0x)/,
      /^\S+\.py:\d+: [A-Z]\w+$/,
    ],
  ],
  [
    "assertion",
    [
      /^(?:[-+] )?(?:[Ee]xpected|[Aa]ctual|Received|[Gg]ot|[Ww]ant|But was|left|right)\b[\w ]{0,20}(?:[:=]|$)/,
      /\b[Ee]xpected\b.{1,200}\b(?:but|got|to (?:be|equal|eql|match|have|contain|deep))/,
    ],
  ],
  [
    "logged",
    [
      /^\{"level":[56]0,/,
      /(?:\b(?:level(?:name)?|severity)"?[=:] ?"?(?:error|fatal|ERROR|FATAL|CRITICAL)\b|^.{0,60}[ [](?:ERROR|FATAL|SEVERE|CRITICAL)[ :\]])/,
    ],
  ],
  [
    "trouble",
    [
      /(?<![\w/.-]|\b(?:0|[Nn]o) )(?:[Ee]rrors?|ERRORS?|[Ff]ail(?:ed|ures?|s|ing)?|FAIL\w*|[Ff]atal|[Ee]xception|[Cc]rashed|[Aa]borted)(?![\w/-]|\.\w)/,
      /(?:[Cc]annot |[Cc]ould (?:not|NOT)|[Cc]ouldn't|[Cc]an't |[Uu]nable to|[Nn]ot found|No such |denied|refused|[Tt]imed out)/,
      /(?:\b[Uu]ndefined |\b[Uu]nexpected |\b[Ii]nvalid |\b[Mm]issing |\b[Ii]llegal |\b[Uu]nrecogni[sz]ed |\w(?:Error|Exception)\b)/,
      /^\S+\.\w+:\d+(?::\d+)?:? ?\S/,
    ],
  ],
];

/** What Docker, Compose, Turborepo, pnpm, Ant, xUnit and pytest put before the lines of a process that they run, and our own mark of a cut. */
const PROCESS_LABEL =
  /^…|^(?:INTERNALERROR>|#\d+ \d+\.\d+|[\w.-]+[-_]\d+ +\||[@\w/-]+:(?:test|build|lint|typecheck)[\w:-]*:|\S+\/\S+ (?:test|build|lint):|\[(?:exec|java|javac|junit|xUnit[^\]]*|\d+)\])(?: |$)/;
const LEVEL = /^(?:##)?\[(info|warn|warning|error|fatal)\] ?/i;
const LIBRARY =
  /node_modules|(?:site|dist)-packages|node:|\(internal\/|<anonymous>\)?$|<frozen |^\d+: +<?(?:std|core|alloc|test|__rustc)::|[/\\](?:vendor|gems|rustc|\.cargo|pkg[/\\]mod)[/\\]|\/usr\/(?:local\/)?(?:lib|include|go)\/|\/lib\/python\d|\/src\/(?:runtime|testing)\/|^at (?:javax?|jdk|sun|scala|sbt|kotlin|junit|System|Microsoft|Xunit|NUnit|org\.(?:junit|apache|gradle|scalatest|springframework))\./;

/** Patterns that are tied to a line's start are joined apart from the rest, so that they are tried only there. */
const RULES = GRAMMAR.flatMap(([kind, patterns]) =>
  [...Map.groupBy(patterns, ({ source }) => source.startsWith("^")).values()].map((group) => ({
    kind,
    pattern: new RegExp(group.map(({ source }) => source).join("|")),
  })),
);

const UNTELLING = kindsOf("plain", "trouble");

const ANY_TIME = /^\[?(?:\d{4}[-/]\d\d[-/]\d\d[T ])?\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z|[+-]\d\d:?\d\d| [AP]M -)?\]?(?: |$)/;

/** A program's own timestamps answer questions about a log, but in a digest of failures they only take room. */
export const withoutTime = (line: string) => line.replace(ANY_TIME, "");

const unlabelled = (text: string) => withoutTime(text.trim().replace(PROCESS_LABEL, ""));
const indented = (text: string) => unlabelled(text).replace(LEVEL, "");

/** A line without its indentation, process label, time and log level. */
export const bodyOf = (text: string) => indented(text).trimStart();

/** Which process wrote a line, where several share a log. Docker's count of seconds is no part of it. */
export const labelOf = (text: string) => (PROCESS_LABEL.exec(text.trim())?.[0] ?? "").replace(/ \d+\.\d+|…/, "").trim();

/** The white space before a line's own text, on either side of its labels. */
export const indentOf = (text: string) => Math.max(0, text.search(/\S/)) + Math.max(0, indented(text).search(/\S/));

export const isTraceback = (text: string) => /^(?:\+ Exception Group )?Traceback \(/.test(bodyOf(text));

/** The first line of what a sanitizer, a race detector or Valgrind found. No test prints these by chance. */
export const isSanitizerReport = ({ kind, text }: Line) =>
  (kind === "crash" || kind === "diagnostic") && /Sanitizer|DATA RACE|^==\d+==|:\d+: runtime error: /.test(text);

export const isSanitizerSummary = (text: string) => /SUMMARY: \w+Sanitizer/.test(text);

export const classify = (text: string): Kind => {
  const body = bodyOf(text);
  if (body === "") return "blank";
  const kind = RULES.find(({ pattern }) => pattern.test(body))?.kind ?? "plain";
  if (kind === "frame") return LIBRARY.test(body) ? "libraryFrame" : kind;
  const level = LEVEL.exec(unlabelled(text))?.[1]?.toLowerCase();
  if (level?.startsWith("warn") && (UNTELLING.has(kind) || kind === "diagnostic")) return "warning";
  return (level === "error" || level === "fatal") && UNTELLING.has(kind) ? "logged" : kind;
};
