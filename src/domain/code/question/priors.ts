import type { Role } from "../file-roles.ts";

/** What a file's role adds to its score. */
export type Priors = Readonly<Record<Role, number>>;

const USUAL: Priors = { source: 0, config: -2, example: -3, vendored: -4, generated: -5, docs: -6, test: -6 };
const [ASKED_FOR, TOUCHED_ON] = [5, 0];

/** "Tests for the parser" asks for tests. "The test runner" only touches on them, and may well mean source. */
const CUES: ReadonlyArray<readonly [Role, asks: RegExp, touches: RegExp]> = [
  [
    "test",
    /\b(?:tests?|specs?|test cases?|test files?|test suites?)(?: (?:for|of|that|which|on|about|around|cover\w*|check\w*|verif\w+|exercis\w+)\b|\W*$)|\b(?:unit|integration|regression|e2e|which|what) tests?\b|\btested\b|^(?:tests|specs)\b/i,
    /\b(?:tests?|testing|specs?|fixtures?|mocks?)\b|\btest_|_test\b|[a-z]Test/,
  ],
  [
    "docs",
    /\b(?:docs?|documentation|guides?|tutorials?|manual|man page)(?: (?:for|of|on|about|to|that|page|section|say|explain\w*|describ\w+)\b|\W*$)|\bdocumented\b|\b(?:readme|changelog|release notes)\b/i,
    /\b(?:docs?|documentation|guides?|tutorials?)\b/i,
  ],
  [
    "example",
    /\b(?:examples?|samples?|demos?|benchmarks?)(?: (?:for|of|that|using|showing)\b|\W*$)/i,
    /\b(?:examples?|benchmarks?)\b/i,
  ],
  [
    "config",
    /\b(?:dockerfile|makefile|ci (?:workflow|pipeline|job|config\w*)|github actions?|(?:ya?ml|toml|config\w*) files?\W*$)/i,
    /\b(?:ya?ml|toml|html|workflow)\b/i,
  ],
  ["vendored", /\b(?:vendored|third[- ]party (?:code|copy))\b/i, /\bvendor\b/i],
  ["generated", /\b(?:generated (?:code|files?)\W*$|lock ?file)/i, /\b(?:locales?|translations?)\b/i],
];

/** The title of a pasted issue tells what is wrong, not what kind of file is wanted. */
export const priorsFor = (title: string, isLong: boolean): Priors => {
  const priors = { ...USUAL };
  for (const [role, asks, touches] of CUES) {
    if (asks.test(title) && !isLong) priors[role] = ASKED_FOR;
    else if (asks.test(title) || touches.test(title))
      priors[role] = Math.max(priors[role], (priors[role] + TOUCHED_ON) / 2);
  }
  return priors;
};

const REQUEST_WORDS = /\b(?:(?:unit )?tests?(?: cases?| files?)?|tested|specs?|docs?|document(?:ation|ed))\b/gi;

/** In "tests for the parser", the first word has done its work once it has set the priors. */
export const subjectOf = (title: string, { test, docs }: Priors) =>
  (Math.max(test, docs) === ASKED_FOR && /\s/.test(title) && title.replace(REQUEST_WORDS, " ")) || title;

/** Files of these roles set the scale against which all are measured. */
export const isFavoured = (prior: number) => prior >= 0;
