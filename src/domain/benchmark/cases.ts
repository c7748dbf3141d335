// The scratch project that the paired benchmark's cases read. All of it is invented.
import type { RoutedTool } from "../routing/vocabulary.ts";

const TEAMS = ["Payments", "Search", "Mobile", "Platform", "Growth", "Support"];

const minutes = Array.from({ length: 240 }, (_, week) => {
  const team = TEAMS[week % TEAMS.length];
  return `## Week ${week + 1}\n\n${team} reviewed its backlog, closed ${3 + (week % 9)} tickets and planned the next sprint.`;
})
  .with(
    57,
    "## Week 58\n\nThe checkout outage lasted 47 minutes. Its cause was an expired TLS certificate on the gateway.",
  )
  .with(
    183,
    "## Week 184\n\nWe chose Postgres over MongoDB for the ledger, because it needs transactions across accounts.",
  )
  .join("\n\n");

export const benchmarkProject: Readonly<Record<string, string>> = {
  "docs/minutes.md": minutes,
  "docs/handbook.txt": `Expenses
Meals are reimbursed up to 35 euros a day. Claims are due within 30 days of the trip.

Leave
Staff have 26 days of paid leave. Up to 5 unused days carry over, and lapse on 31 March.

Security
Report a lost laptop to the service desk within 2 hours. Contractors may not access production.
`,
  "src/retry.py": `MAX_ATTEMPTS = 4


def backoff_seconds(attempt):
    """Exponential delay between attempts, capped at one minute."""
    return min(60, 2 ** attempt)
`,
  "src/passwords.py": `import hashlib


def hash_password(password, salt):
    return hashlib.scrypt(password.encode(), salt=salt, n=16384, r=8, p=1)
`,
  "src/invoice.js": `export function formatInvoiceNumber(year, sequence) {
  return \`INV-\${year}-\${String(sequence).padStart(5, "0")}\`;
}
`,
  "src/limiter.go": `package limiter

// Allow takes one token from the bucket, and refuses the request when it is empty.
func (b *Bucket) Allow() bool {
	if b.tokens == 0 {
		return false
	}
	b.tokens--
	return true
}
`,
};

/** A question with a known answer. The cases are our own, and model-labelled. */
export interface Case {
  readonly tool: RoutedTool;
  readonly args: object;
  /** In the quoted evidence, when the lines that settle the question are there. */
  readonly evidence: RegExp;
  /** In the reply's prose or verdict, when it states the right answer. */
  readonly answer: RegExp;
}

const find = (task: string, evidence: RegExp, answer: RegExp): Case => ({
  tool: "find_relevant_context",
  args: { task },
  evidence,
  answer,
});

const ask = (file: string, task: string, evidence: RegExp, answer = evidence): Case => ({
  tool: "summarize_context",
  args: { task, file_paths: [file] },
  evidence,
  answer,
});

const code = (task: string, text: string, evidence: RegExp, answer: RegExp): Case => ({
  tool: "analyze_code",
  args: { task, text },
  evidence,
  answer,
});

const log = (lines: string, evidence: RegExp, answer: RegExp): Case => {
  const progress = Array.from({ length: 300 }, (_, step) => `[${step + 1}/300] compiled module_${step}`).join("\n");
  return { tool: "analyze_test_output", args: { output: `${progress}\n${lines}` }, evidence, answer };
};

const diff = (
  task: string,
  [head, before, after]: readonly [string, string, string],
  evidence: RegExp,
  answer: RegExp,
): Case => ({
  tool: "review_diff",
  args: { task, diff: `@@ -1,2 +1,2 @@\n ${head}\n-${before}\n+${after}\n` },
  evidence,
  answer,
});

const opinion = (question: string, context: string, evidence: RegExp, verdict: "support" | "concern"): Case => ({
  tool: "second_opinion",
  args: { question, context },
  evidence,
  answer: new RegExp(`^verdict: ${verdict}$`, "m"),
});

export const cases: ReadonlyArray<Case> = [
  ask("docs/handbook.txt", "How much is reimbursed for meals each day?", /\b35\b/),
  ask("docs/handbook.txt", "When do unused leave days lapse?", /31(?:st)? March|March 31/i),
  ask("docs/handbook.txt", "How soon must a lost laptop be reported?", /\b(?:2|two) hours/i),
  ask("docs/minutes.md", "What caused the checkout outage?", /certificate/i),
  ask("docs/minutes.md", "How long did the checkout outage last?", /\b47\b/),
  ask("docs/minutes.md", "Why was Postgres chosen for the ledger?", /transactions/i),
  ask("docs/handbook.txt", "How many days of paid leave do staff have?", /\b26\b/),
  ask("docs/handbook.txt", "By when are expense claims due?", /\b30 days/),
  ask("docs/handbook.txt", "Who may not access production?", /contractors/i),

  find("Where is the delay between retries computed?", /backoff_seconds/, /backoff|retry\.py/i),
  find("How are passwords hashed?", /scrypt/, /scrypt|hash_password|passwords\.py/i),
  find("Where do invoice numbers get their format?", /formatInvoiceNumber/, /formatInvoiceNumber|invoice\.js/),
  find("What refuses a request when the bucket has no token?", /Allow/, /\bAllow\b|limiter\.go/),

  code(
    "What happens for an empty list?",
    "def mean(values):\n    return sum(values) / len(values)",
    /len\(values\)/,
    /zero/i,
  ),
  code(
    "Is there a fault in the loop?",
    "for (let i = 0; i <= items.length; i++) total += items[i].price;",
    /<=/,
    /off.by.one|bound|undefined|past the|beyond/i,
  ),
  code(
    "Is there a security problem?",
    'db.execute("SELECT * FROM users WHERE name = \'" + name + "\'")',
    /SELECT/,
    /injection/i,
  ),
  code(
    "Why do calls affect each other?",
    "def add(item, bag=[]):\n    bag.append(item)\n    return bag",
    /bag=\[\]/,
    /mutable|default|shared|same list/i,
  ),
  code(
    "Does it leak anything?",
    "def first_line(path):\n    f = open(path)\n    return f.readline()",
    /open\(path\)/,
    /clos/i,
  ),
  code(
    "What does timeout_ms return for 3?",
    "def timeout_ms(seconds):\n    return seconds * 1000",
    /1000/,
    /\b3,?000\b/,
  ),

  log("ModuleNotFoundError: No module named 'yaml'\nerror: command exited with 1", /No module named/, /yaml/i),
  log("FAILED test_tax - assert 21 == 20\n1 failed, 80 passed in 3.1s", /21 == 20/, /test_tax|\b21\b/),
  log("src/cart.ts(17,9): error TS2304: Cannot find name 'subtotal'.", /TS2304/, /subtotal/),
  log(
    "Error: listen EADDRINUSE: address already in use :::8080\nnpm error code 1",
    /EADDRINUSE/,
    /8080|already in use/i,
  ),
  log("cc1: fatal error: No space left on device\nmake: *** [all] Error 1", /No space/, /space|disk/i),

  diff(
    "Keep the sum",
    ["def total(price, tax):", "    return price + tax", "    return price - tax"],
    /price - tax/,
    /subtract|minus|price - tax/i,
  ),
  diff(
    "Adults of 18 must pass",
    ["def is_adult(age):", "    return age >= 18", "    return age > 18"],
    /age > 18/,
    /exclud|no longer|exactly 18|fail|reject|strict/i,
  ),
  diff(
    "Check the security",
    ["def fetch(url):", "    return get(url)", "    return get(url, verify=False)"],
    /verify=False/,
    /ssl|tls|certificate|verification/i,
  ),
  diff(
    "Errors must reach the caller",
    ["except IOError:", "    raise", "    pass"],
    /pass/,
    /swallow|ignor|silen|suppress|no longer|not (?:be )?(?:re-?)?raise/i,
  ),
  diff(
    "The save must finish first",
    ["async function close() {", "  await save();", "  save();"],
    /\+ +save\(\)/,
    /await|not wait|without waiting/i,
  ),

  opinion(
    "Is it safe to call user.name here?",
    "user = find_user(id), which returns None when nobody matches.",
    /None/,
    "concern",
  ),
  opinion("Is it safe to drop the column?", "Three reports still read the column every night.", /reports/, "concern"),
  opinion("Will the list fit?", "The list has 5,000 items. The limit is 1,000 items.", /limit/, "concern"),
  opinion(
    "Is it safe to divide by count?",
    "The line before returns early when count is 0.",
    /returns early/,
    "support",
  ),
  opinion(
    "Is it safe to delete the function?",
    "The function is private, and nothing calls it.",
    /nothing calls/,
    "support",
  ),
  opinion("Will the upload fit?", "The file is 2 MB. The limit is 50 MB.", /50 MB/, "support"),
];
