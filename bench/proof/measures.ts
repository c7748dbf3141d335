import { countTokens } from "gpt-tokenizer/encoding/o200k_base";

interface Item {
  readonly tools?: unknown;
  readonly name?: string;
  readonly input?: string;
  readonly arguments?: string;
  readonly content?: Text;
  readonly output?: Text;
}
type Text = string | ReadonlyArray<{ readonly text?: string }>;

export const tokens = (text: string) => countTokens(text, { disallowedSpecial: new Set() });

const textOf = (text: Text = "") => (typeof text === "string" ? text : text.map((part) => part.text ?? "").join(""));

const partsOf = ({ tools, name, input, arguments: given, content, output }: Item) =>
  [tools === undefined ? "" : JSON.stringify(tools), name, input, given, content, output].map(textOf);

/** The parts of a request that a model reads: tool declarations as JSON, and all else as its text, without ids. */
export const readParts = (request: { instructions?: string; tools?: unknown; input: readonly Item[] }) =>
  [{ content: request.instructions ?? "", tools: request.tools }, ...request.input]
    .flatMap(partsOf)
    .filter((part) => part !== "");

/** A tool's result with the JSON of a bridge's reply undone, one value a line, to be searched like a shell's output. */
export function unescaped(result: string) {
  const start = result.indexOf('{"status":');
  if (start === -1) return result;
  const values: unknown[] = [];
  try {
    JSON.parse(result.slice(start), (_, value) => (typeof value === "object" ? value : values.push(value)));
  } catch {
    return result;
  }
  return values.join("\n");
}

const figures = (text: string) =>
  text
    .toLowerCase()
    .replace(/(?<=\d),(?=\d{3})|\.0+(?!\d)/g, "")
    .match(/\d+(?:\.\d+)?|\p{L}+/gu) ?? [];

/** Whether `text` has the words and numbers of `answer` in a row. "$1577.00" is in "(1,577)", but not in "15770". */
export const holds = (text: string, answer: string) =>
  ` ${figures(text).join(" ")} `.includes(` ${figures(answer).join(" ")} `);

/** The size at which the saving first turns from a loss to a gain, between the measured sizes on either side. */
export function breakEven(points: ReadonlyArray<{ bytes: number; saved: number }>) {
  const at = points.findIndex(({ saved }) => saved >= 0);
  const [below, above] = [points[at - 1], points[at]];
  if (below === undefined || above === undefined) return undefined;
  return below.bytes + ((above.bytes - below.bytes) * -below.saved) / (above.saved - below.saved);
}
