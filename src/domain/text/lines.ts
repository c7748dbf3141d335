/** A longer line is handed on in pieces, so that no line can exhaust memory. */
const MAX_LINE_CHARS = 65_536;

/** Moves a cut that would fall between the halves of a surrogate pair. */
export const wholeCharacters = (text: string, offset: number) =>
  (text.charCodeAt(offset) & 0xfc00) === 0xdc00 ? offset - 1 : offset;

/** Text in pieces of about `size`, none of which splits a character. */
export const piecesOf = (text: string, size: number) =>
  Array.from({ length: Math.ceil(text.length / size) }, (_, at) =>
    text.slice(wholeCharacters(text, at * size), wholeCharacters(text, (at + 1) * size)),
  );

/** Turns chunks of text into numbered lines without their LF or CRLF. A bare CR stays in its line. */
export const lineSplitter = (onLine: (line: string, number: number) => void) => {
  let rest = "";
  let number = 1;

  /** Hands on all but the last piece of a long line, and returns that. */
  const lastPiece = (line: string) => {
    let from = 0;
    while (line.length - from > MAX_LINE_CHARS) {
      const to = wholeCharacters(line, from + MAX_LINE_CHARS);
      onLine(line.slice(from, to), number);
      from = to;
    }
    return line.slice(from);
  };

  const emit = (raw: string) => {
    const line = raw.charCodeAt(raw.length - 1) === 13 ? raw.slice(0, -1) : raw;
    onLine(line.length > MAX_LINE_CHARS ? lastPiece(line) : line, number);
    number++;
  };

  return {
    push(chunk: string) {
      let from = 0;
      for (let to = chunk.indexOf("\n"); to !== -1; to = chunk.indexOf("\n", from)) {
        emit(from === 0 ? rest + chunk.slice(0, to) : chunk.slice(from, to));
        from = to + 1;
      }
      rest = lastPiece(from === 0 ? rest + chunk : chunk.slice(from));
    },
    end() {
      if (rest !== "") emit(rest);
      rest = "";
    },
  };
};

/** A copy that does not keep alive the large chunk that `text` was sliced from. */
export const detached = (text: string) => ` ${text}`.slice(1);
