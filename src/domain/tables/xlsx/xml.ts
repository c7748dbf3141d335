import { Parser } from "htmlparser2";
import { TableError } from "../row.ts";

export type Attributes = Readonly<Record<string, string | undefined>>;

/** A workbook's XML file by its path, in pieces; nothing if it has none. */
export type Parts = (path: string) => Iterable<string>;

interface Handlers {
  open?(name: string, attributes: Attributes): void;
  text?(text: string): void;
  close?(name: string): void;
}

/** The parser's work for a tag grows with the depth. No workbook comes near this one. */
const MAX_DEPTH = 100;

/** Some writers give every element a namespace prefix. */
const local = (name: string) => name.slice(name.indexOf(":") + 1);

export const readXml = (pieces: Iterable<string>, handlers: Handlers) => {
  let depth = 0;
  const parser = new Parser(
    {
      onopentag(name, attributes) {
        if (++depth > MAX_DEPTH) throw new TableError(`is damaged: its XML is nested over ${MAX_DEPTH} deep.`);
        handlers.open?.(local(name), attributes);
      },
      ontext: (text) => handlers.text?.(text),
      onclosetag(name) {
        depth--;
        handlers.close?.(local(name));
      },
    },
    { xmlMode: true },
  );
  for (const piece of pieces) parser.write(piece);
  parser.end();
};

/** The attributes of every `name` element, inside `parent` if one is given. */
export const elements = (pieces: Iterable<string>, name: string, parent?: string) => {
  const found: Array<Attributes> = [];
  let isInside = parent === undefined;
  readXml(pieces, {
    open(opened, attributes) {
      if (opened === name && isInside) found.push(attributes);
      isInside ||= opened === parent;
    },
    close: (closed) => void (isInside &&= closed !== parent),
  });
  return found;
};

/** Gathers a cell's or a shared string's text: its value and its runs, without the phonetic guides of Japanese. */
export const textGatherer = () => {
  let text = "";
  let [isText, isGuide] = [false, false];
  return {
    open(name: string) {
      isText = name === "t" || name === "v";
      isGuide ||= name === "rPh";
    },
    text: (piece: string) => void (isText && !isGuide && (text += piece)),
    close(name: string) {
      isText = false;
      isGuide &&= name !== "rPh";
    },
    take() {
      const whole = text;
      text = "";
      return whole;
    },
  };
};
