// Secrets that are known by their place in a command, a URL or a header.
import type { Kind } from "./files.ts";
import { isPlaceholder, isSecretValue, readsAsWords } from "./literals.ts";
import { valueAt } from "./named.ts";
import { groupSpans, matchesOf, type Span } from "./spans.ts";

const { raw } = String;

const command = (source: string) => new RegExp(source, "g");
const ARGUMENTS = raw`(?:[^\n|;&]|\\\r?\n){0,300}?\s`;

/** Each match ends where a password begins. */
const INTRODUCTIONS = [
  command(raw`\b(?:login|sshpass|mongo(?:sh|dump|restore|import|export)?)\b(?!:)${ARGUMENTS}-p[ =]?`),
  command(raw`\b(?:mysql|mariadb)[\w-]{0,8}\b(?!:)${ARGUMENTS}-p(?=\S)`),
  command(raw`\b(?:redis|valkey)-cli\b${ARGUMENTS}-a `),
  command(raw`\b(?:sqlcmd|bcp|mosquitto_[ps]ub)\b${ARGUMENTS}-P ?`),
  command(raw`\bldap[a-z]{3,6}\b${ARGUMENTS}-w `),
  command(raw`\bcurl\b${ARGUMENTS}(?:-u|--user)[ =]?["']?[^\s:]{0,64}:`),
  command(raw`\bhtpasswd(?: -\w+)*? -\w*b\w*(?: -\w+)* \S+ \S+ |\brabbitmqctl (?:add_user|change_password) \S+ `),
  command(
    raw`\becho ["']?[\w.-]{1,32}:(?=.{1,200}\bchpasswd)|\becho (?=.{1,200}\|.{0,200}(?:--password-stdin|sudo -S))`,
  ),
  command(raw`\bsigntool\b${ARGUMENTS}/p |\bsentinel auth-pass \S+ `),
  command(raw`\br[ow]community6? |\bsnmp-server community |\b(?:secret|password) [05-9] (?=\S{6})`),
  command(raw` -u [\w.@$-]{1,64} -p (?![\d:]+\s)|auth["']?(?:: | ?= ?)["']?[\w.-]{1,32}:(?=\w)`),
  command(raw`\blogin=[\w.-]{1,32}:|_AUTH(?:: |=)["']?\w{1,32}[:/](?!/)|\brootpw --plaintext |\[admins\]\s+\w+ ?= ?`),
  command(raw` -pass(?:in|out)? pass:|\bIDENTIFIED (?:WITH \w+ )?BY |\bConvertTo-SecureString (?:-String )?(?=["'])`),
];
const URL_PASSWORD = /:\/\/[^\s:/@"']{0,128}:([^\s/"']{3,256})@/dg;
const HEADER = /\b(?:Bearer|Authorization\\?["']?[:=,] *\\?["']?(?:Basic|Token|Bot|ApiKey)) +([\w.~+/-]{8,}=*)/dgi;

export const commandSpans = (text: string, kind: Kind): ReadonlyArray<Span> => {
  const isPassword = (value: string) => isSecretValue(value, "sure", kind === "code" ? kind : "settings");
  // A command may be written as a list, as in `["redis-cli", "-a", "…"]`.
  const line = text.replace(/", ?"/g, (comma) => " ".repeat(comma.length));
  return [
    ...INTRODUCTIONS.flatMap((pattern) => matchesOf(pattern, line))
      .map((match) => match.index + match[0].length)
      .flatMap((end) => valueAt(line, end + line.slice(end, end + 8).search(/[^ ]|$/)) ?? [])
      .filter(({ value }) => isPassword(value)),
    ...groupSpans(URL_PASSWORD, text, isPassword),
    ...groupSpans(HEADER, text, (value) => !isPlaceholder(value) && (/\d/.test(value) || !readsAsWords(value))),
  ];
};
