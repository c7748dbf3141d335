/** A number of two digits or more, with the sign that an exponent may have. */
const NUMBER = /\d(?:[.,−–-]?\d)+/g;
/** Superscripts are set at 55 to 75 % of the text's size. */
const SMALLER = 0.8;

/**
 * Marks where a number goes on in smaller type: an exponent, a footnote's mark or a price's cents. Unmarked, 10³ would
 * be quoted as 103. `sizeAt` gives the size of the character at an offset of `line`.
 */
export const withRaisedDigits = (line: string, sizeAt: (offset: number) => number) =>
  line.replace(NUMBER, (number, start: number) => {
    const small = sizeAt(start) * SMALLER;
    if (sizeAt(start + number.length - 1) >= small) return number;
    const from = Array.from(number).findIndex((_, at) => sizeAt(start + at) < small);
    return `${number.slice(0, from)}^${number.slice(from)}`;
  });
