/** A place in a JSON value: a key or an index within its parent. The root has no parent. */
export interface JsonPlace {
  readonly parent: JsonPlace | undefined;
  readonly key: string | number;
  readonly depth: number;
}

interface JsonEvents {
  /** A comma at `depth`, after the scalar at `latest`. `offset` is just past it, in the text last pushed. */
  readonly comma?: (latest: JsonPlace, depth: number, offset: number) => void;
  /** Whether the string at a place is wanted. Others are skipped and take no memory. */
  readonly wants?: (place: JsonPlace) => boolean;
  /** A wanted string, decoded. */
  readonly string?: (place: JsonPlace, value: string) => void;
}

const MAX_DEPTH = 64;
const MAX_KEY_CHARS = 200;
/** Even if it is all escapes, so long a string is past the limit on a document's text, and so is never cut unseen. */
const MAX_STRING_CHARS = 64_000_000;
const ROOT: JsonPlace = { parent: undefined, key: "", depth: 0 };

/** A string that was cut short, or has an escape that JSON lacks, stays as it is written. */
const decode = (raw: string) => {
  if (!raw.includes("\\")) return raw;
  try {
    return String(JSON.parse(`"${raw}"`));
  } catch {
    return raw;
  }
};

/** Follows the structure of JSON that arrives in pieces. It validates nothing, so malformed JSON is read as far as it makes sense. */
export const jsonScanner = ({ comma, wants, string }: JsonEvents) => {
  let place = ROOT;
  /** Where the last scalar stood, once brackets have closed after it. */
  let closed: JsonPlace | undefined;
  let tooDeep = 0;
  let expectsKey = false;
  /** The string that is open, with how much more of it to keep. */
  let open: { raw: string; room: number; escaped: boolean } | undefined;

  const endString = (raw: string) => {
    open = undefined;
    if (expectsKey) place = { ...place, key: decode(raw) };
    else if (wants?.(place)) string?.(place, decode(raw));
    expectsKey = false;
  };

  /** Reads on in the open string, and returns the offset of its closing quote or of the text's end. */
  const readString = (own: NonNullable<typeof open>, text: string, from: number) => {
    let at = from;
    for (; at < text.length && (own.escaped || text[at] !== '"'); at++) own.escaped = !own.escaped && text[at] === "\\";
    own.raw += text.slice(from, Math.min(at, from + own.room - own.raw.length));
    if (at < text.length) endString(own.raw);
    return at;
  };

  const readMark = (mark: string | undefined, at: number) => {
    if (mark === '"') {
      open = { raw: "", room: expectsKey ? MAX_KEY_CHARS : wants?.(place) ? MAX_STRING_CHARS : 0, escaped: false };
    } else if (mark === "{" || mark === "[") {
      if (place.depth === MAX_DEPTH) return void tooDeep++;
      place = { parent: place, key: mark === "[" ? 0 : "", depth: place.depth + 1 };
      expectsKey = mark === "{";
    } else if (mark === "}" || mark === "]") {
      if (tooDeep > 0) return void tooDeep--;
      closed ??= place;
      place = place.parent ?? ROOT;
      expectsKey = false;
    } else if (mark === "," && tooDeep === 0) {
      comma?.(closed ?? place, place.depth, at + 1);
      closed = undefined;
      if (typeof place.key === "number") place = { ...place, key: place.key + 1 };
      else expectsKey = place !== ROOT;
    }
  };

  return {
    push(text: string) {
      for (let at = 0; at < text.length; at++) {
        if (open) at = readString(open, text, at);
        else readMark(text[at], at);
      }
    },
    /** No JSON string spans lines, so a missing quote costs one line and not the rest of the file. */
    endLine: () => void (open && endString(open.raw)),
    latest: () => closed ?? place,
  };
};

export const keysOf = ({ parent, key }: JsonPlace): ReadonlyArray<string | number> =>
  parent ? [...keysOf(parent), key] : [];
