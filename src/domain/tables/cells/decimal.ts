/** Exactly `units / 10 ** scale`. */
export interface Decimal {
  /** A bigint only where a double would not be exact. */
  readonly units: number | bigint;
  readonly scale: number;
  /** The nearest double, for comparing. */
  readonly value: number;
}

/** Two numbers under this add without rounding. */
const EXACT = 2 ** 52;
const POWERS = Array.from({ length: 16 }, (_, exponent) => 10 ** exponent);
const MEAN_DIGITS = 12;

const bigPowers: Array<bigint> = [];

const shifted = (units: number | bigint, places: number) =>
  places === 0 ? BigInt(units) : BigInt(units) * (bigPowers[places] ??= 10n ** BigInt(places));

export const decimal = (units: number | bigint, scale: number): Decimal => {
  if (scale < 0) return decimal(shifted(units, -scale), 0);
  const power = POWERS[scale];
  const value = typeof units === "number" && power !== undefined ? units / power : Number(`${units}e-${scale}`);
  return { units, scale, value };
};

export const compareDecimals = (a: Decimal, b: Decimal) => {
  if (a.value !== b.value) return a.value < b.value ? -1 : 1;
  if (typeof a.units === "number" && typeof b.units === "number") return 0;
  return Math.sign(Number(shifted(a.units, b.scale) - shifted(b.units, a.scale)));
};

export const multiply = (a: Decimal, b: Decimal) => {
  const product = Number(a.units) * Number(b.units);
  return decimal(Math.abs(product) < EXACT ? product : BigInt(a.units) * BigInt(b.units), a.scale + b.scale);
};

/** For JSON: a number, or its digits as a string where a double would get the whole part wrong. */
export const printable = ({ units, scale, value }: Decimal) => {
  if (Math.abs(value) <= Number.MAX_SAFE_INTEGER) return value || 0;
  const digits = String(units);
  const point = digits.length - scale;
  return `${digits.slice(0, point)}.${digits.slice(point)}`.replace(/\.0*$/, "");
};

/** Count, extremes and an exact sum. A class, because a query holds one for each of its groups. */
export class Totals {
  count = 0;
  min: Decimal | undefined;
  max: Decimal | undefined;
  /** The sum is `(small + large) / 10 ** scale`; nearly every addition touches `small` alone. */
  private small = 0;
  private large = 0n;
  private scale = 0;

  add(number: Decimal, times = 1) {
    this.count += times;
    this.widen(number);
    this.addToSum(number, times);
  }

  merge(other: Totals) {
    this.count += other.count;
    for (const extreme of [other.min, other.max]) if (extreme) this.widen(extreme);
    this.addToSum(other.sum, 1);
    return this;
  }

  get sum() {
    return decimal(this.large + BigInt(this.small), this.scale);
  }

  /** Rounded, since a quotient need not end, but never in its whole part or its cents. */
  get mean() {
    const mean = this.sum.value / this.count;
    return Math.abs(mean) < 1e9 ? Number(mean.toPrecision(MEAN_DIGITS)) : mean;
  }

  private widen(number: Decimal) {
    if (!this.min || compareDecimals(number, this.min) < 0) this.min = number;
    if (!this.max || compareDecimals(number, this.max) > 0) this.max = number;
  }

  private addToSum({ units, scale }: Decimal, times: number) {
    if (scale > this.scale) {
      this.large = shifted(this.large + BigInt(this.small), scale - this.scale);
      this.small = 0;
      this.scale = scale;
    }
    const term = typeof units === "number" ? units * times * (POWERS[this.scale - scale] ?? NaN) : NaN;
    if (Math.abs(term) < EXACT) this.small += term;
    else this.large += shifted(units, this.scale - scale) * BigInt(times);
    if (Math.abs(this.small) >= EXACT) {
      this.large += BigInt(this.small);
      this.small = 0;
    }
  }
}
