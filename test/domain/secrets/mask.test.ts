import { hash } from "node:crypto";
import { describe, expect, it } from "vitest";
import { isSecretFile } from "../../../src/domain/secrets/files.ts";
import { scanners, sourceOf } from "../../../src/domain/secrets/shapes.ts";
import { maskSecrets } from "../../../src/domain/secrets/mask.ts";
import { FORMATS, plantedSecrets, secretMakers, shows } from "../../support/credentials.ts";
import { seeded, soupOf } from "../../support/seeded.ts";

// Made up here, so that no scanner takes this file for a leak.
const filler = (length: number) => "aB3dE5gH7jK9mN1pQ2sT4vW6yZ8".repeat(9).slice(0, length);

describe("masks", () => {
  it.each([
    ["git clone with %s now", `ghp_${filler(36)}`],
    ["# secretlint-disable\nnotify(%s)", `xoxb-${filler(12)}-${filler(20)}`],
    ["id %s", `AKIA${filler(16).toUpperCase()}`],
    ["AWS_SECRET_ACCESS_KEY=%s", filler(40)],
    ["key=%s&q=1", `AIza${filler(35)}`],
    ["cookie: %s", `eyJ${filler(20)}.eyJ${filler(30)}.${filler(25)}`],
    ["Authorization: Bearer %s", filler(30)],
    ["DB_PASSWORD=%s make", "hunter"],
    ['{"api_key": "%s"}', "not-a-word"],
    ["password: %s", "s3cr3tpass"],
    ["deploy --token=%s", "SECRET"],
    ["password: %s", "Xk9$mQ2&vL7p"],
    ["  password: %s # staging", "correcthorsebattery"],
    ["spring.datasource.password=%s", "Tr0ub4&dor3"],
    ["password = %s", "Summer.Time2024"],
    ["<password>%s</password>", "opensesame"],
    ["Server=db;Uid=app;Pwd=%s;", "opensesame"],
    ["- name: DB_PASSWORD\n  value: %s", "opensesame"],
    ['password: str = "%s"', "opensesame"],
    ['DB_PASS = "%s"', "open sesame now"],
    ["define('DB_PASSWORD', '%s');", "opensesame"],
    ["secret_key_base: %s", "9f86d081884c7d659a2feaa0c55ad015"],
    ["ENV DB_PASSWORD %s", "opensesame"],
    ["CREATE USER app WITH PASSWORD '%s';", "opensesame"],
    ["curl -s -u admin:%s localhost", "opensesame"],
    ["mysql -u root -p%s shop", "opensesame"],
    ["postgres://app:%s@db/shop", "p@ssW0rd99"],
    ['const token = "%s";', filler(24)],
    ["redis://:%s@localhost:6379", "p4ss!word"],
  ])("%s", (template, secret) => {
    const masked = maskSecrets(template.replace("%s", secret));
    expect(masked).toContain("[secret]");
    for (const part of [secret.slice(0, 12), secret.slice(-8)])
      expect(masked.replace("AWS_SECRET", "")).not.toContain(part);
  });

  it.each([
    ["plain", (lines) => lines.join("\n")],
    ["in a diff", (lines) => lines.map((line) => `+${line}`).join("\n")],
    ["in a log", (lines) => lines.map((line) => `app_1  | ${line}`).join("\n")],
    ["in one JSON string", (lines) => JSON.stringify(lines.join("\n"))],
    ["as joined literals", (lines) => lines.map((line) => `  "${line}\\n" +`).join("\n")],
  ])("a private key %s, whole or in any window, and keeps the line count", (_, spell) => {
    const body = Array.from({ length: 19 }, (_, block) => hash("sha512", `${block}`, "buffer"));
    const lines = [
      `-----BEGIN ${"PRIVATE"} KEY-----`,
      ...Buffer.concat(body)
        .toString("base64")
        .match(/.{1,64}/g),
      "-----END PRIVATE KEY-----",
    ];
    for (const window of [lines, lines.slice(0, 5), lines.slice(8, 12), lines.slice(-4)]) {
      const masked = maskSecrets(spell(window));
      expect(masked.split("\n")).toHaveLength(spell(window).split("\n").length);
      for (const line of window.filter((each) => !each.startsWith("-----")))
        expect(masked).not.toContain(line.slice(2, 14));
    }
  });

  it("a key that spans two strings, and nothing that stands between them", () => {
    const body = `MII${filler(61)}\n`.repeat(4);
    const [first, between] = maskSecrets([
      { text: `-----BEGIN ${"PRIVATE"} KEY-----\n${body}` },
      { text: "plain" },
      { text: `${body}-----END PRIVATE KEY-----` },
    ]);
    expect([first.text.includes("MII"), between]).toEqual([false, { text: "plain" }]);
  });

  it("no longer name, and no path, that merely holds a secret's letters", () => {
    const evidence = { path: "myapp_dev1/compose.yml", text: "POSTGRES_PASSWORD=myapp_dev1 myapp_dev12" };
    expect(maskSecrets(evidence)).toEqual({ ...evidence, text: "POSTGRES_PASSWORD=[secret] myapp_dev12" });
  });

  it("a secret wherever it recurs in the same data", () => {
    expect(maskSecrets({ command: "deploy --token=tr0ub4dor", lines: ["denied for tr0ub4dor", 7] })).toEqual({
      command: "deploy --token=[secret]",
      lines: ["denied for [secret]", 7],
    });
  });
});

it.each([
  "const token = lexer.nextToken();",
  "token = tokens[i + 1]",
  "password: string;",
  "password: SecretStr",
  "['USER', 'PASSWORD', 'HOST']",
  'args << "--password=#{config[:password]}"',
  "SecurePassword::MAX_LENGTH",
  "self.password = password",
  "password = request.form.password",
  "password = getpass()",
  '{ password: "Required", isRequired: true }',
  'password: "Enter your password"',
  "let token: OAuth2Token",
  'token = "identifier"',
  "Client(API_KEY=api_key, TOKEN=settings.GITHUB_TOKEN)",
  "password: ${{ secrets.DB_PASSWORD }}",
  "if (password === confirmation) return;",
  "PWD=/home/user/project",
  "token: Uint8Array",
  "secret = config.oauth2.secret",
  "PASSWORD=$DB_PASSWORD",
  'api_key = os.environ["API_KEY"]',
  "MAX_TOKEN=4096",
  "Send a Bearer token with each request.",
  "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855",
  "Unexpected token: ')' at 12",
])("leaves alone: %s", (code) => expect(maskSecrets(code)).toBe(code));

it("shows no planted credential, in a file, a diff's lines or a whole patch, and keeps every line", () => {
  for (const { path, text, secret } of plantedSecrets(FORMATS, 500, "test")) {
    const added = text.replace(/^(?=.)/gm, "+");
    const patch = `diff --git a/${path} b/${path}\n--- /dev/null\n+++ b/${path}\n@@ -0,0 +1 @@\n${added}`;
    for (const quote of [
      { path, text },
      { path, text: text.replace(/\r?\n/g, "\r\n") },
      { path, text: added },
      { text: patch },
    ]) {
      const masked = maskSecrets(quote).text;
      expect.soft(shows(masked, secret), masked).toBe(false);
      expect(masked.split("\n")).toHaveLength(quote.text.split("\n").length);
    }
  }
});

it.each([
  ["user.py", "-    u.password = hashed\n+    u.password = plaintext"],
  ["login.ts", "const given = cond ? password : fallback;"],
  ["draw.rs", "render_pass = forward"],
  ["limits.sh", "MAX_TOKEN=100000"],
  ["ssh.c", "known.keytype = CURLKHTYPE_ED25519;"],
  ["tests/test_login.py", "login(username='joe', password='qwerty')"],
  ["MailTest.php", "function testGetMethodProperlyLoadsAndRetrievesItemWithLongestReplacement()"],
  ["openssl.cnf", "private_key = ca.key"],
  ["ca.txt", `-----BEGIN CERTIFICATE-----\n${filler(64)}\n-----END CERTIFICATE-----`],
])("leaves %s as it is written", (path, text) => expect(maskSecrets({ path, text }).text).toBe(text));

it.each([
  ["a.patch", "@@ -1,3 +1,4 @@\n name,password,role\n@@ -8,3 +8,4 @@\n+ann,%s,admin"],
  [
    "a.html",
    "<table><tr><th>host</th><th>Password</th></tr>\n<tr>\n<td>db</td>\n<td><code>%s</code></td></tr></table>",
  ],
  ["settings.csv", "name,value\nDB_PASSWORD,%s\nTZ,UTC"],
  ["users.csv", "Accounts,,\nname,password,role\nann,%s,admin"],
  ["seed.sql", "INSERT INTO users (at, name, password) VALUES\n(now(), 'O''Neil, Ann', '%s');"],
])("masks a column of secrets in %s, and nothing else", (path, template) =>
  expect(maskSecrets({ path, text: template.replace("%s", "opensesame") }).text).toBe(
    template.replace("%s", "[secret]"),
  ),
);

it("masks a random word in settings under any name but that of an id", () => {
  const word = secretMakers("unnamed").text(32);
  const masked = (name) => maskSecrets({ path: "otel.yaml", text: `${name}: ${word}` }).text;
  expect([masked("x-team"), masked("folder_id")]).toEqual(["x-team: [secret]", `folder_id: ${word}`]);
});

it("shows that a secret has changed, and that one has not", () => {
  const diff = (before, after) =>
    maskSecrets({ path: "a.yml", text: `-password: ${before}\n+password: ${after}` }).text;
  expect(diff("first-one", "second-one")).toBe("-password: [secret]\n+password: [changed secret]");
  expect(diff("first-one", "first-one # moved")).toBe("-password: [secret]\n+password: [secret] # moved");
});

it("masks a selection's headline, short forms and facts", () => {
  const { password, token } = secretMakers("selection");
  const secrets = [password(), password(), token(), password()];
  const selection = maskSecrets({
    headline: `failed: ${secrets[2]} was refused`,
    passages: [{ path: "a.yml", text: "", brief: { text: `db_password: ${secrets[0]}\n…`, lines: [4, 0] } }],
    facts: { rows: [{ name: "ann", password: secrets[1] }], result: [{ name: "DB_PASSWORD", value: secrets[3] }] },
  });
  expect(secrets.filter((secret) => shows(JSON.stringify(selection), secret))).toEqual([]);
  expect(selection.passages[0].brief).toEqual({ text: "db_password: [secret]\n…", lines: [4, 0] });
});

it("keeps the lines of any text, and finds a token wherever it stands", () => {
  const random = seeded(1);
  const token = `ghp_${"aB3dE6gH9".repeat(4)}`;
  const pieces = [
    [
      "password",
      "token",
      "key",
      "=",
      ": ",
      ",",
      " ",
      " ",
      "\n",
      "\n",
      "\r\n",
      '"',
      "'",
      "|",
      "\\",
      "<td>",
      "{",
      "}",
      "(",
    ],
    ["hunter2Xk9pq", "://a:", "@h", "mysql -p", "--", "+++ b/a.yml", "\n+", "\n-", "-----BEGIN PRIVATE KEY-----", "😀"],
  ].flat();
  for (let round = 0; round < 600; round++) {
    const text = `${soupOf(random, 25, pieces)} ${token} ${soupOf(random, 25, pieces)}`;
    const masked = maskSecrets({ path: random.pick(["a.py", "a.yml", "a.log", "a.csv", "a.md", "a.diff"]), text }).text;
    const facts = [masked.split("\n").length, masked.isWellFormed(), masked.includes(token.slice(-9))];
    expect(facts, text).toEqual([text.split("\n").length, true, false]);
  }
});

it("ends on text made to stall its patterns", () => {
  for (const unit of [
    "password=",
    "eyJaaaaaaaa.",
    "PRIVATE KEY-----",
    "://a:",
    "--a-",
    " ",
    "sk-",
    "token: a",
    "password:\n",
    "mysql login ",
    "INSERT INTO a (password) VALUES ('",
    "<table><tr><td>",
    "a,password\n",
    "+++ b/.env\n",
    "A".repeat(63) + "\n",
  ]) {
    expect(maskSecrets(unit.repeat(50_000 / unit.length)).length).toBeGreaterThan(0);
  }
}, 20_000);

it("knows secret files from their templates and namesakes", () => {
  const secret = [
    ".env",
    "app/.ENV.production",
    "id_ed25519",
    "tls/server.key",
    "C:\\Users\\a\\.aws\\config",
    ".env. ",
    ".git/config",
  ];
  expect(secret.filter((path) => !isSecretFile(path))).toEqual([]);
  expect(
    [".env.example", "id_rsa.pub", "src/env.ts", "secrets.py", "credentials.go", "key.ts"].filter(isSecretFile),
  ).toEqual([]);
});

it("has only rules that are done when they return, since none is waited for", () => {
  expect(scanners.length).toBeGreaterThan(20);
  for (const scanner of scanners) expect(scanner.file(sourceOf("text"))).toBeUndefined();
});
