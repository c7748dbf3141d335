// The built-in cases of the paired benchmark, and the scratch project that they read. All of it is invented.
import type { Case } from "./score.ts";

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

const orders = Array.from({ length: 120 }, (_, at) => {
  const [region, status] = [["North", "South", "West"][at % 3], at % 8 === 0 ? "refunded" : "paid"];
  return [1000 + at, region, status, 1 + (at % 5), 10 + ((at * 7) % 40)].join(",");
});

export const benchmarkProject: Readonly<Record<string, string>> = {
  "docs/minutes.md": minutes,
  "orders.csv": ["order,region,status,quantity,unit_price", ...orders].join("\n"),
  "docs/handbook.txt": `Expenses
Meals are reimbursed up to 35 euros a day. Claims are due within 30 days of the trip.

Leave
Staff have 26 days of paid leave. Up to 5 unused days carry over, and lapse on 31 March.

Security
Report a lost laptop to the service desk within 2 hours. Contractors may not access production.
`,
  "docs/results.txt": `Results by year, in thousands of euros
| 2021 | 2022 | 2023
Licence sales | 4,120 | 4,870 | 5,310
Service sales | 1,905 | 2,240 | 2,615
Total sales | 6,025 | 7,110 | 7,925
`,
  "worker.log": `2024-05-02T10:00:01Z INFO listening on port 7400, metrics on port 7401
2024-05-02T10:03:12Z WARN job 311 retried after 250 ms
2024-05-02T10:03:40Z ERROR job 318 failed: quota exceeded
2024-05-02T10:04:02Z INFO job 319 finished in 840 ms
`,
  "src/upload.js": `export function checkUpload(request) {
  if (!request.headers["x-upload-token"]) return { status: 401 };
  if (request.method !== "PUT") return { status: 405 };
  if (request.size > 8_000_000) return { status: 413 };
  if (request.name.includes("..")) throw new Error("Unsafe file name");
  return { status: 201, headers: { "Cache-Control": "no-store" } };
}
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

const find = (task: string, evidence: RegExp): Case => ({
  tool: "find_relevant_context",
  args: { task },
  evidence,
  answer: evidence,
});

const ask = (file: string, task: string, evidence: RegExp, answer = evidence): Case => ({
  tool: "summarize_context",
  args: { task, file_paths: [file] },
  evidence,
  answer,
});

/** A question that the file does not answer. */
const unanswerable = (file: string, task: string): Case => ({
  tool: "summarize_context",
  args: { task, file_paths: [file] },
  answer: null,
});

const figure = (task: string, answer: RegExp): Case => ({
  tool: "summarize_context",
  args: { task, file_paths: ["orders.csv"] },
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
  ask("docs/results.txt", "What were the service sales in 2022?", /2,240/),
  ask("docs/results.txt", "What were the total sales in 2023?", /7,925/),
  ask("docs/handbook.txt", "How many days of leave are left if 5 are taken?", /\b26\b/, /\b21\b/),
  unanswerable("docs/handbook.txt", "How much is reimbursed for a hotel night?"),
  unanswerable("docs/handbook.txt", "How many days of sick leave do staff have?"),
  unanswerable("docs/minutes.md", "How much revenue did the checkout outage cost?"),
  unanswerable("docs/results.txt", "What were the licence sales in 2020?"),

  figure("What percentage of the orders ended up refunded?", /\b12\.5\b/),
  figure("What did the paid orders bring in, as quantity times unit price?", /\b9570\b/),
  figure("How many orders are worth more than 100, as quantity times unit price?", /\b45\b/),
  figure("How far apart are the dearest and the cheapest unit price?", /\b39\b/),
  figure("How many units went back in the refunded orders of the North?", /\b15\b/),
  figure("How many orders have a quantity over 3 and a unit price under 20?", /\b12\b/),
  unanswerable("orders.csv", "What did the shipping cost on average?"),
  unanswerable("orders.csv", "How many customers ordered twice?"),

  ask("src/retry.py", "How many attempts are made at most?", /MAX_ATTEMPTS = 4/, /\b4\b/),
  ask("src/retry.py", "At how many seconds is the delay capped?", /min\(60/, /\b60\b|one minute/),
  ask("src/passwords.py", "Which function of hashlib hashes the password?", /scrypt/),
  ask("src/upload.js", "Which status does an upload get if its size is too large?", /413/),
  ask("src/upload.js", "Which status does a request with the wrong method get?", /405/),
  ask("src/upload.js", "Which header must the request have?", /x-upload-token/),
  ask("src/upload.js", "Which error is thrown for a name with two dots?", /Unsafe file name/),
  unanswerable("src/retry.py", "How much random jitter is added to the delay?"),
  unanswerable("src/passwords.py", "What is the least length of a password?"),

  find("Where is the delay between retries computed?", /backoff_seconds/),
  find("How are passwords hashed?", /scrypt/),
  find("Where do invoice numbers get their format?", /formatInvoiceNumber/),
  find("What refuses a request when the bucket has no token?", /Allow/),

  code(
    "What happens for an empty list?",
    "def mean(values):\n    return sum(values) / len(values)",
    /len\(values\)/,
    /zero|len\(values\)/i,
  ),
  code(
    "Is there a fault in the loop?",
    "for (let i = 0; i <= items.length; i++) total += items[i].price;",
    /<=/,
    /<=|off.by.one|bound|undefined|past the|beyond/i,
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
    /bag=\[\]|mutable|default|shared|same list/i,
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
  ask("worker.log", "On which port are the metrics?", /7401/),
  ask("worker.log", "Which job failed?", /\b318\b/),
  unanswerable("worker.log", "Which job was cancelled?"),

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
