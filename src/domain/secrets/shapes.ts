// Secrets that are known by their shape alone. The vendors' tokens come from secretlint's recommended rules.
import { rules } from "@secretlint/secretlint-rule-preset-recommend";
import type { SecretLintRuleContext, SecretLintSourceCode } from "@secretlint/types";
import { isRandomBase64, readsAsWords } from "./literals.ts";
import { groupSpans, matchesOf, type Span } from "./spans.ts";

let findings: Array<Parameters<SecretLintRuleContext["report"]>[0]> = [];

// The rules run without secretlint's engine, which is asynchronous and sets every rule up again for each text.
const context: SecretLintRuleContext = {
  sharedOptions: {},
  createTranslator: () => (messageId) => ({ messageId: String(messageId), message: "", data: undefined }),
  report: (finding) => void findings.push(finding),
  ignore() {},
};

/**
 * The first would let a `secretlint-disable` comment in the input turn the others off. The other two take a whole URL
 * for the secret, where we mask only its password.
 */
const LEFT_OUT = /(?:filter-comments|basicauth|database-connection-string)$/;

export const scanners = rules
  .filter(({ meta }) => !LEFT_OUT.test(meta.id))
  .map((rule) => rule.create(context, { enableIDScanRule: true }));

/** All that a scanner reads of a source. With this name, none of them opens a file or returns a promise. */
export const sourceOf = (content: string) => ({ content, filePath: "text", ext: "" }) as SecretLintSourceCode;

const ruleSetSpans = (text: string): ReadonlyArray<Span> => {
  findings = [];
  const source = sourceOf(text);
  for (const scanner of scanners) void scanner.file?.(source);
  return findings.flatMap(({ message: { messageId }, range: [from, to] }) => {
    if (messageId === "AWSAccountID") return [];
    // The range of an AWS secret key begins at its name and stops short of the key's end.
    const key = messageId === "AWSSecretAccessKey" && /[\w+/]{40}/.exec(text.slice(from, to + 100));
    return key ? { from: from + key.index, to: from + key.index + key[0].length } : { from, to };
  });
};

/** A JSON Web Token, and Google's API key, for which the rule set has no rule. */
const SELF_DESCRIBING = /\b(eyJ[\w-]{8,4096}\.eyJ[\w-]{8,16384}\.[\w-]*|AIza[\w-]{35})/dg;
/** Most vendors write a token as a short prefix and a long random part. A checksum has the same form, and is left. */
const PREFIXED =
  /(?<![\w+/.-])(?!sha\d)([a-z]{2,10}(?:[_-][a-z\d]{1,8}){0,2}[_-][A-Za-z\d]{20}[\w+/-]{12,2048}=*)(?![\w+/-]|\.\w)/dg;
/** A passage may hold any lines of a private key, with a quote, an escaped line end or a log's prefix around each. */
const KEY_LINE = /(?:^\+|\\n|(?<![A-Za-z\d+/-]|[=:] ?["']?))([A-Za-z\d+/]{64}|[A-Za-z\d+/]{70})(?![A-Za-z\d+/=])/dgm;
const CUT_KEY_LINE = /(?:\\n|…)([A-Za-z\d+/]{16,76}={0,2})(?=\\[rn]|…)/dg;
/** A private key that was encoded once more, as Kubernetes keeps one. It begins with `-----BEGIN` in Base64. */
const ENCODED_PEM = /(LS0tLS1CRUdJTi[A-Za-z\d+/]{20,}=*)/dg;
const KEY_MARKER = /(BEGIN|END) [A-Z ]{0,12}PRIVATE KEY(?: BLOCK)?-----/g;
const BESIDE_MARKER = 200;

/** A key's short last line, and all of a key that is not broken into lines. */
const keyEnds = (text: string): ReadonlyArray<Span> =>
  matchesOf(KEY_MARKER, text).flatMap(({ 0: marker, 1: side, index }) => {
    const start = side === "BEGIN" ? index + marker.length : Math.max(0, index - BESIDE_MARKER);
    const beside = text.slice(start, side === "BEGIN" ? start + BESIDE_MARKER : index);
    return [...beside.matchAll(/(?<!\\)[A-Za-z\d+/]{2,}={0,2}/g)]
      .filter(({ 0: run }) => run.endsWith("==") || (run.length >= 12 && isRandomBase64(run)))
      .map((run) => {
        const from = start + run.index;
        return { from, to: from + (/^[A-Za-z\d+/=]*/.exec(text.slice(from, from + 10_000))?.[0].length ?? 0) };
      });
  });

/** The lines of a certificate or a public key look like a private key's. This ends at the next marker, gap or text. */
const PUBLIC_BLOCK = /-----BEGIN (?:CERTIFICATE|(?:RSA |PGP )?PUBLIC KEY)[ A-Z]{0,10}-----[^…\0-]*/g;

const looksGenerated = (value: string) => isRandomBase64(value) && !readsAsWords(value);

const keyLines = (text: string) => {
  const withoutPublic = text.replace(PUBLIC_BLOCK, (block) => " ".repeat(block.length));
  return [KEY_LINE, CUT_KEY_LINE].flatMap((pattern) => groupSpans(pattern, withoutPublic, looksGenerated));
};

export const shapeSpans = (text: string): ReadonlyArray<Span> => [
  ...ruleSetSpans(text),
  ...keyEnds(text),
  ...groupSpans(SELF_DESCRIBING, text, () => true),
  ...groupSpans(ENCODED_PEM, text, (value) => Buffer.from(value.slice(0, 60), "base64").includes("PRIVATE")),
  ...keyLines(text),
  ...groupSpans(PREFIXED, text, looksGenerated),
];

const LAST_WORD = /(?:= ?|[\w:][ \t]{1,40})["']?([A-Za-z\d]{24,64}|[A-Za-z\d][A-Za-z\d+/]{42}=)["']?;?[ \t]*\r?$/dgm;
const NAMES_NO_SECRET =
  /(?:id|hash|sum|digest|sha\d*|rev|ref|commit|name|version|fingerprint)["']?\s*[:=]?\s*["']?$|pub/i;

/** In settings that people write, a long random word is a key even under a name that says nothing, unless it is an id. */
export const randomSettings = (text: string) =>
  groupSpans(LAST_WORD, text, looksGenerated).filter(({ from }) => {
    const before = text.slice(Math.max(0, from - BESIDE_MARKER), from);
    return !NAMES_NO_SECRET.test(before.slice(before.lastIndexOf("\n") + 1));
  });
