// Whether a model is worth waiting for, judged by how long its latest attempts took.

/** What one attempt took. One that has not ended, or was cut off, has only its time so far. */
export interface Timing {
  readonly at: number;
  /** Without the time that loading the model took. */
  readonly totalMs: number;
  readonly promptMs: number | null;
  readonly promptTokens: number | null;
  readonly modelCalls: number;
  readonly hasEnded: boolean;
}

const CHARS_PER_TOKEN = 3;
const INSTRUCTION_TOKENS = 150;
/** An answer takes one prompt, and one more to check it. */
const CALLS_PER_ANSWER = 2;
/** The slower of two counts, because a prompt that the backend had kept makes a model look fast. */
const TIMINGS_HEEDED = 2;
/** Routing and reading take the rest of a wait. */
const WAIT_SHARE = 0.9;
/** After this long a slow model gets another try, since the machine may only have been busy. */
const RETRY_AFTER_MS = 30 * 60_000;

const expectedMs = ({ totalMs, promptMs, promptTokens, modelCalls }: Timing, chars: number) => {
  const reading =
    promptMs && promptTokens ? (promptMs / promptTokens) * (chars / CHARS_PER_TOKEN + INSTRUCTION_TOKENS) : 0;
  return reading + Math.max(0, totalMs - (promptMs ?? 0)) / Math.max(1, modelCalls / CALLS_PER_ANSWER);
};

/**
 * Nothing for a model that may answer a prompt of `chars` within `waitSeconds`. For a slower one, the seconds that it
 * would take and whether it is due for another try. The timings come latest first.
 */
export const slowness = (timings: ReadonlyArray<Timing>, chars: number, waitSeconds: number, now: number) => {
  const allowedMs = waitSeconds * 1000 * WAIT_SHARE;
  const telling = timings.filter(({ hasEnded, totalMs }) => hasEnded || totalMs >= allowedMs);
  const ms = Math.max(0, ...telling.slice(0, TIMINGS_HEEDED).map((each) => expectedMs(each, chars)));
  return ms < allowedMs ? undefined : { seconds: ms / 1000, isDue: now - (timings[0]?.at ?? 0) > RETRY_AFTER_MS };
};
