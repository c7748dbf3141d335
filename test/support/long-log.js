export const CAUSE = "ERROR backup failed: the disk is full";

/**
 * A log of exactly this length. Its one error lies a quarter of the way in, where every agent's own cut loses it.
 * @param {number} chars
 */
export function logOf(chars) {
  const filler = "INFO the nightly job copied another file and finished in time\n".repeat(chars / 240);
  return `${filler}${CAUSE}\n${filler.repeat(4)}`.slice(0, chars - 1) + ".";
}
