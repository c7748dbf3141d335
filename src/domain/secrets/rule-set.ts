import { rules } from "@secretlint/secretlint-rule-preset-recommend";
import type { SecretLintRuleContext, SecretLintSourceCode } from "@secretlint/types";
import type { Span } from "./patterns.ts";

// secretlint's rules without its engine, which is asynchronous and sets every rule up again for each text.

let found: Array<Parameters<SecretLintRuleContext["report"]>[0]> = [];

const context: SecretLintRuleContext = {
  sharedOptions: {},
  createTranslator: () => (messageId) => ({ messageId: String(messageId), message: "", data: undefined }),
  report: (finding) => void found.push(finding),
  ignore() {},
};

// Without the rule that lets a `secretlint-disable` comment in the input turn the others off.
export const scanners = rules
  .filter(({ meta }) => !meta.id.endsWith("filter-comments"))
  .map((rule) => rule.create(context, {}));

/** All that a scanner reads of a source. With this name, none of them opens a file or returns a promise. */
export const sourceOf = (content: string) => ({ content, filePath: "text", ext: "" }) as SecretLintSourceCode;

/** The secrets that secretlint's recommended rules know. */
export const ruleSetSpans = (content: string): ReadonlyArray<Span> => {
  found = [];
  const source = sourceOf(content);
  for (const scanner of scanners) void scanner.file?.(source);
  // The range of an AWS secret key stops short of the key's end.
  return found.map(({ message, range: [from, to] }) => ({
    from,
    to: message.messageId === "AWSSecretAccessKey" ? content.indexOf("\n", to) : to,
    recurs: true,
  }));
};
