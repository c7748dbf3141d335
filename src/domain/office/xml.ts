import { Parser } from "htmlparser2";

export type Attributes = Readonly<Record<string, string | undefined>>;

/** Why a file cannot be read, as the end of a sentence that starts with its name. */
export class OfficeProblem extends Error {}

interface Handlers {
  open?(name: string, attributes: Attributes): void;
  text?(text: string): void;
  close?(name: string): void;
}

/** The parser's work for a tag grows with the depth. No Office file comes near this one. */
const MAX_DEPTH = 200;

/** Some writers give every element a namespace prefix. */
const local = (name: string) => name.slice(name.indexOf(":") + 1);

export const readXml = (pieces: Iterable<string>, handlers: Handlers) => {
  let depth = 0;
  const parser = new Parser(
    {
      onopentag(name, attributes) {
        if (++depth > MAX_DEPTH) throw new OfficeProblem(`is damaged: its XML is nested over ${MAX_DEPTH} deep.`);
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
