/**
 * How likely each sign is to explain a failure. `node bench/logs/fit.ts` looks for better values, and checks them on
 * projects that it did not learn from.
 */
export const WEIGHTS = {
  /** A block of lines, by the kind of its first. */
  block: { test: 1, diagnostic: 1, crash: 1, error: 0.6, logged: 0.4, assertion: 0.3, trouble: 0.2, warning: 0.04 },
  /** What is left to a block that is... */
  share: {
    /** ...a test's name with nothing under it, */
    bare: 0.7,
    /** ...such a name, where other tests come with their messages, */
    listed: 0.3,
    /** ...an error outside any test, in a step where a test or a compiler failed, */
    bystander: 0.4,
    /** ...such an error, far from its step's end, */
    far: 0.3,
    /** ...such an error, if the next test passed, */
    survived: 0.4,
    /** ...a repeat of an earlier cause, */
    repeat: 0.4,
    /** ...in the baseline too, */
    usual: 0.05,
    /** ...not printed in red. */
    uncoloured: 0.8,
  },
  /** What an error outside any test gains by a frame in the user's code. */
  gain: { traced: 1.6 },
  /** The lines over which a block becomes far. */
  reach: { lines: 150 },
  /** How fast a block loses weight with each earlier one of its kind, and with each earlier one like it. */
  order: { kind: 0.3, family: 0.3 },
  /** A step, beside the first that failed. */
  step: { failedLater: 0.5, passed: 0.03, before: 0.05, after: 0.03 },
  /** How much each line under a block's message takes from the value of the next, by its kind; less in the best block. */
  fade: { plain: 0.07, blank: 0.15, frame: 0.12, libraryFrame: 0.25, assertion: 0.03, outdented: 0.6, leading: 0.125 },
  /** Past so many characters of one block or tail, a line keeps this share: another failure says more. */
  depth: { characters: 1500, beyond: 0.25 },
  /** The value of the line above a block, and the fade from there up. A bare name may have its details there. */
  above: { first: 0.45, fade: 0.6, bareFirst: 0.8, bareFade: 0.08 },
  /** The last lines of a failed step: the value of the last, and the fade from there up. */
  tail: { last: 0.3, fade: 0.06, progressFade: 0.2 },
  /** Beside a step's best block: its command, its first line of output, and a line of its script that may have failed it. */
  start: { command: 0.5, output: 0.2, script: 0.3 },
  /** What is left to a line that shows progress or gives standing advice, and to one that echoes a failure. */
  line: { noise: 0.25, echo: 0.4 },
  /** The powers by which value falls with a loose error's count, a line's length, and the count of its shape. */
  power: { repetition: 0.3, length: 0.2, commonness: 0.1 },
};

export type Weights = typeof WEIGHTS;
