/** One byte for each pixel. */
export interface GreyPicture {
  readonly width: number;
  readonly height: number;
  readonly grey: Uint8Array;
}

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
