// Which passages a model is shown, and how they are written in its prompt.
import { Schema } from "effect";
import type { Config } from "../config/config.ts";
import { quoteAround } from "../reply/cut.ts";
import { describeLocation, type Passage, type Quote } from "../reply/passage.ts";
import type { Selection } from "../reply/selection.ts";

/** Few languages take fewer characters a token, so a prompt of this density fits the window. */
const DENSE_CHARS_PER_TOKEN = 2;
const SYSTEM_TOKENS = 300;

/** The most source text that one prompt may hold. */
export const fullPromptChars = ({ max_input_chars, max_output_tokens, num_ctx }: Config) => {
  const window = num_ctx - Math.min(max_output_tokens, 1000) - SYSTEM_TOKENS;
  return Math.max(500, Math.min(max_input_chars, window * DENSE_CHARS_PER_TOKEN));
};

/** What a model reads of a larger input. An answer is nearly always in the first few passages, and every token is time. */
export const selectedPromptChars = (config: Config) => Math.max(500, Math.floor(fullPromptChars(config) / 3));

/** Letters, so that an id is never taken for a line number or a count: A to Z, then AA. */
export const passageId = (index: number): string =>
  (index >= 26 ? passageId(Math.floor(index / 26) - 1) : "") + String.fromCharCode(65 + (index % 26));

/** The ids of these passages, as the only values that a model can write. */
export const idsOf = (passages: ReadonlyArray<Passage>) =>
  Schema.Literals(passages.map((_, index) => passageId(index)));

/** A passage as a model sees it. One that was shortened keeps the whole, which is what a reply cites. */
export interface Shown extends Passage {
  readonly whole?: Passage;
}

export const shortened = (whole: Passage, quote: Quote): Shown => ({ ...whole, context: undefined, ...quote, whole });

export const wholeOf = (shown: Shown): Passage => shown.whole ?? shown;

export const withIds = (shown: ReadonlyArray<Shown>, ids: ReadonlyArray<string>) =>
  shown.filter((_, index) => ids.includes(passageId(index)));

/** Indentation and the padding of columns cost tokens, and tell a model little. */
const squeezed = (text: string) =>
  text.replace(/(?<=\S) {2,}/g, " ").replace(/^ {3,}/gm, (run) => " ".repeat(run.length >> 1));

const render = (passage: Passage, index: number) => {
  const about = [describeLocation(passage), passage.symbol, passage.note, passage.count && `${passage.count} times`];
  const body = passage.context ? `${passage.text}\nAround it:\n${passage.context}` : passage.text;
  // A passage cannot close its own tag and go on as an instruction.
  const safe = squeezed(body).replaceAll("</passage", "< /passage");
  return `<passage id="${passageId(index)}"> ${about.filter(Boolean).join(", ")}\n${safe}\n</passage>`;
};

export const renderPassages = (passages: ReadonlyArray<Passage>) => passages.map(render).join("\n");

/** Room for a passage's tags and its location. */
const FRAME_CHARS = 200;

/** The passages from the start that one prompt holds. The first is cut to fit if it must be. */
export const takeForPrompt = (passages: ReadonlyArray<Passage>, chars: number): ReadonlyArray<Shown> => {
  let used = 0;
  const end = passages.findIndex((passage, index) => (used += render(passage, index).length + 1) > chars);
  if (end !== 0) return end === -1 ? passages : passages.slice(0, end);
  return passages.slice(0, 1).map((first) => shortened(first, quoteAround(first, chars - FRAME_CHARS)));
};

export const inSourceOrder = (a: Passage, b: Passage) =>
  (a.path ?? "").localeCompare(b.path ?? "") || (a.page ?? 0) - (b.page ?? 0) || (a.start ?? 0) - (b.start ?? 0);

/** The best that fit. One that is too long for the room that is left gives way to its brief form, or to the next. */
const bestThatFit = (passages: ReadonlyArray<Passage>, chars: number) => {
  let left = chars;
  const takesRoom = (form: Passage, at: number) => {
    const size = render(form, at).length + 1;
    const fits = size <= left;
    if (fits) left -= size;
    return fits;
  };
  return passages.flatMap((passage, at): ReadonlyArray<Shown> => {
    if (takesRoom(passage, at)) return [passage];
    const quote = at === 0 ? quoteAround(passage, chars - FRAME_CHARS) : passage.brief;
    const form = quote && shortened(passage, quote);
    return form && (takesRoom(form, at) || at === 0) ? [form] : [];
  });
};

/**
 * What the model is shown. An input that fits goes whole and in its own order, whatever the question, so that the
 * backend need not read it again for the next. Of a larger one, or with no question, it is shown only what matched.
 */
export const passagesToShow = ({ passages, total }: Selection, task: string, chars: number) => {
  const fitting = bestThatFit(passages, chars);
  const fitsWhole = fitting.length >= Math.max(total, passages.length) && !fitting.some(({ whole }) => whole);
  if (task !== "" && fitsWhole) return fitting.toSorted(inSourceOrder);
  const matching = fitting.filter(({ score }) => score > 0);
  return matching.length > 0 ? matching : fitting;
};

const FAILURE_BYTES = 700;

/** The lines around the one where code found a log's failure. Shown more, a small model points at a later error. */
export const failureToShow = ({ passages }: Selection) =>
  passages.slice(0, 1).map((first) => shortened(first, quoteAround(first, FAILURE_BYTES)));
