/** One byte for each pixel. */
export interface GreyPicture {
  readonly width: number;
  readonly height: number;
  readonly grey: Uint8Array;
}

/** A strip across a page, from and to a share of its height. */
export interface Band {
  readonly top: number;
  readonly bottom: number;
}

export const WHOLE_PAGE: Band = { top: 0, bottom: 1 };

/** The rows of a picture that lie in any of some bands. */
export const rowsIn = ({ width, height, grey }: GreyPicture, bands: ReadonlyArray<Band>): GreyPicture => {
  const isKept = new Uint8Array(height);
  for (const { top, bottom } of bands) isKept.fill(1, Math.max(0, top * height), Math.max(0, bottom * height));
  const rows = [...isKept.keys()].filter((y) => isKept[y]);
  const kept = new Uint8Array(rows.length * width);
  rows.forEach((y, at) => kept.set(grey.subarray(y * width, (y + 1) * width), at * width));
  return { width, height: rows.length, grey: kept };
};

/** In pixels. The ground is worked out for each square of this side, from the squares within `REACH` of it. */
const SQUARE = 4;
const REACH = 6;
const GAIN = 2;

/**
 * A picture with all its marks dark on white, whatever their own colour and that of their ground. OCR takes a dark box
 * on a white page, such as a terminal's window, for a photograph. The ground is the median of the pixels nearby.
 */
export const inkOf = ({ width, height, grey }: GreyPicture): GreyPicture => {
  const ink = new Uint8Array(grey.length);
  const counts = new Int32Array(256);
  for (let top = 0; top < height; top += SQUARE) {
    let samples = 0;
    const countColumn = (x: number, change: number) => {
      const last = x < 0 || x >= width ? -1 : Math.min(height - 1, top + REACH * SQUARE);
      for (let y = Math.max(0, top - REACH * SQUARE); y <= last; y += SQUARE) {
        const shade = grey[y * width + x] ?? 0;
        counts[shade] = (counts[shade] ?? 0) + change;
        samples += change;
      }
    };
    counts.fill(0);
    for (let left = -REACH * SQUARE; left < width; left += SQUARE) {
      countColumn(left + REACH * SQUARE, 1);
      countColumn(left - (REACH + 1) * SQUARE, -1);
      let ground = 256;
      for (let lighter = 0; lighter * 2 < samples;) lighter += counts[--ground] ?? 0;
      for (let y = top; y < Math.min(height, top + SQUARE); y++) {
        for (let x = Math.max(0, left); x < Math.min(width, left + SQUARE); x++) {
          ink[y * width + x] = Math.max(0, 255 - GAIN * Math.abs((grey[y * width + x] ?? 0) - ground));
        }
      }
    }
  }
  return { width, height, grey: ink };
};
