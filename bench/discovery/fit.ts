/** One task's candidates: the signals of each, and whether it is wanted. */
export interface Example {
  rows: number[][];
  wanted: boolean[];
}

const STEPS = 120;
const [RATE, MOMENTUM, DECAY] = [0.6, 0.9, 0.001];

export const scoresOf = (rows: number[][], weights: number[]) =>
  rows.map((row) => {
    let score = 0;
    for (let at = 0; at < row.length; at++) score += row[at]! * weights[at]!;
    return score;
  });

/** The weights that make the wanted files likeliest under a softmax, by gradient descent. Those in `without` stay 0. */
export function fit(all: Example[], without: number[]) {
  const examples = all.filter(({ wanted }) => wanted.includes(true));
  const weights = examples[0]!.rows[0]!.map(() => 0);
  const speed = weights.map(() => 0);
  for (let step = 0; step < STEPS; step++) {
    const gradient = weights.map((weight) => DECAY * weight);
    for (const { rows, wanted } of examples) {
      const odds = scoresOf(rows, weights).map(Math.exp);
      const [total, count] = [odds.reduce((a, b) => a + b), wanted.filter(Boolean).length];
      rows.forEach((row, at) => {
        const error = (odds[at]! / total - Number(wanted[at]) / count) / examples.length;
        for (let column = 0; column < row.length; column++) gradient[column]! += error * row[column]!;
      });
    }
    gradient.forEach((slope, at) => {
      if (!without.includes(at)) weights[at]! += speed[at] = MOMENTUM * speed[at]! - RATE * slope;
    });
  }
  return weights;
}
