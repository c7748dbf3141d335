import { Result } from "effect";
import { type Answer, type Finding, lowerConfidence } from "../reply/answer.ts";
import type { Passage } from "../reply/passage.ts";
import { formatOf } from "../text/formats.ts";
import { type Analysis, EXAMPLE_ANSWER, MAX_BATCH_FINDINGS, passageId, renderPassages } from "./analysis.ts";

const NAME = /[\p{L}\p{N}_][\p{L}\p{N}_./\\-]*[\p{L}\p{N}_]|\p{N}/gu;
/** Products that are spelt like source files. */
const NOT_A_FILE = /^(?:node|next|nuxt|vue|react|express|three|d3|chart)\.js$/i;

const isPath = (name: string) =>
  (formatOf(name) !== "text" && /[^.]{2}\.\w+$/.test(name) && !NOT_A_FILE.test(name)) ||
  /[/\\].*\.[a-z]{1,5}$/i.test(name);

const isIdentifierOrNumber = (name: string) => /\p{Ll}\p{Lu}|_|\p{N}/u.test(name);

const comparable = (text: string) =>
  text
    .toLowerCase()
    .replaceAll("\\", "/")
    .replace(/(?<=\d),(?=\d{3})/g, "");

/** Checks a model's prose against what it was shown. */
const groundingIn = (shown: ReadonlyArray<Passage>, task: string) => {
  const known = comparable(`${renderPassages(shown)}\n${task}`);
  const holds = (name: string) =>
    /^[\d.]+$/.test(name)
      ? new RegExp(`(?<!\\d)${name.replaceAll(".", "\\.")}(?!\\d)`).test(known)
      : known.includes(comparable(name));
  const unseen = (prose: string) =>
    (prose.replace(/(?<=\d),(?=\d{3})/g, "").match(NAME) ?? []).filter((name) => !holds(name));
  return {
    inventsPath: (prose: string) => unseen(prose).some(isPath),
    /** Identifiers and numbers that may be honest, such as the name of an exception, but that nothing confirms. */
    unchecked: (prose: string) => [...new Set(unseen(prose).filter(isIdentifierOrNumber))],
  };
};

/** Punctuation alone says nothing, and nor does the prompt's own example. */
const prose = (text: string) => (/[\p{L}\p{N}]/u.test(text) && !text.includes(EXAMPLE_ANSWER) ? text.trim() : "");

const distinct = (findings: ReadonlyArray<Finding>, answer: string) =>
  [...Map.groupBy(findings, ({ claim }) => claim)]
    .filter(([claim]) => claim !== answer)
    .map(([claim, group]) => ({ claim, cites: [...new Set(group.flatMap(({ cites }) => cites))] }));

/** Keeps what the passages can bear out. Fails, with the reason, when nothing is left. */
export const verify = (
  analysis: Analysis,
  shown: ReadonlyArray<Passage>,
  task: string,
): Result.Result<Answer, string> => {
  const cited = (id: string) => shown.filter((_, index) => passageId(index) === id);
  const chosen = [...new Set(analysis.ids)].flatMap(cited);
  const seen = shown.length;
  if (analysis.ids.length === 0) {
    const uncertainties = ["The model found no answer in the passages that it saw. Other `terms` may find one."];
    return Result.succeed({
      confidence: "low",
      uncertainties,
      seen,
      ...(analysis.verdict && { verdict: "uncertain" }),
    });
  }
  if (chosen.length === 0) return Result.fail("The model cited no passage that it was shown.");

  const { inventsPath, unchecked } = groundingIn(shown, task);
  const claims = analysis.findings
    .map(({ id, claim }) => ({ claim: prose(claim), cites: cited(id) }))
    .filter(({ claim }) => claim !== "");
  const said = prose(analysis.answer);
  const text = inventsPath(said) ? "" : said;
  const borneOut = claims.filter(({ claim, cites }) => cites.length > 0 && !inventsPath(claim));
  const findings = distinct(borneOut, text);
  const dropped = claims.length - borneOut.length + (text === said ? 0 : 1);
  if (text === "" && findings.length === 0) {
    return Result.fail(
      dropped > 0 ? "The model named files that it was not shown." : "The model said nothing of the passages.",
    );
  }

  const doubts = unchecked([text, ...findings.map(({ claim }) => claim)].join("\n"));
  const uncertainties = [
    ...(dropped > 0 ? [`Dropped ${dropped} of the model's claims, for naming what it was not shown.`] : []),
    ...(doubts.length > 0 ? [`Unchecked, not in the passages: ${doubts.slice(0, 6).join(", ")}.`] : []),
  ];
  const suggestion = prose(analysis.suggestion);
  return Result.succeed({
    text: text || undefined,
    cites: chosen,
    findings,
    suggestions: suggestion === "" || suggestion === text ? [] : [suggestion],
    uncertainties,
    confidence: lowerConfidence(analysis.confidence, uncertainties.length > 0 ? "medium" : "high"),
    verdict: analysis.verdict,
    isFull: analysis.findings.length >= MAX_BATCH_FINDINGS,
    seen,
  });
};
