// The part of a commit's message that says why a symbol changed.
import { leading } from "../reply/cut.ts";
import { shortLine } from "./quotes.ts";
import { offsetsOf } from "./symbols.ts";

const TRAILER = /^(?:[\w-]+-(?:by|to|id)|cc):.*$/gim;
/** An empty line, or the line break before a bullet point. */
const BETWEEN_PARTS = /\n(?:[ \t]*\n)+|\n(?=[ \t]*(?:[-*+•]|\d{1,3}[.)]) )/;

/**
 * The lines of a message's body, in about `bytes`. Of a longer one, they are the paragraphs and bullet points that have
 * one of the names, or else the first. `undefined` stands for what is left out.
 */
export const reasonIn = (body: string, names: ReadonlyArray<string>, bytes: number) => {
  const text = body.replaceAll("\r\n", "\n").replace(TRAILER, "").trim();
  if (text === "") return [];
  const parts = text.split(BETWEEN_PARTS).map((part, at) => ({
    part,
    at,
    name: names.find((name) => offsetsOf(part, name).length > 0),
  }));
  const naming = parts.filter(({ name }) => name !== undefined);
  const wanted = text.length <= bytes ? parts : naming.length > 0 ? naming : parts.slice(0, 1);
  const fitting = leading(wanted, bytes + 1, ({ part }) => part.length);
  const shown = fitting.length > 0 ? fitting : wanted.slice(0, 1);
  return [
    ...shown.flatMap(({ part, at, name }, place) => [
      ...(at > (shown[place - 1]?.at ?? -1) + 1 ? [undefined] : []),
      ...(part.length > bytes ? shortLine(part, bytes, name) : part).split("\n"),
    ]),
    ...(shown.at(-1) === parts.at(-1) ? [] : [undefined]),
  ];
};
