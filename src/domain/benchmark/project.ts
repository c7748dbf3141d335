// The scratch project that the paired benchmark's cases read. All of it is invented.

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
