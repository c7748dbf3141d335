import { hash } from "node:crypto";
import { describe, expect, it } from "vitest";
import { isSecretFile } from "../../../src/domain/secrets/files.ts";
import { scanners, sourceOf } from "../../../src/domain/secrets/rule-set.ts";
import { maskSecrets } from "../../../src/domain/secrets/mask.ts";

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
    "A".repeat(63) + "\n",
  ]) {
    expect(maskSecrets(unit.repeat(200_000 / unit.length)).length).toBeGreaterThan(0);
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
