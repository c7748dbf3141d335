import { detached } from "../../text/lines.ts";
import { hasYearLast, readDate } from "../cells/dates.ts";
import { Totals } from "../cells/decimal.ts";
import { isCode, type Quantity, readNumber } from "../cells/numbers.ts";
import type { DecimalMark } from "../row.ts";
import { isPlaceholder, shortened } from "../cells/values.ts";

/** A cell to name in a note. */
export interface Example {
  readonly cell: string;
  readonly line: number;
}

const HASHED_CHARS = 8;
const MAX_UNITS = 8;
/** A longer value is prose, which nobody counts by. */
const MAX_COUNTED_CHARS = 200;
/** How many cells show whether a column can still turn out to be numbers or dates. */
const TRIAL_CELLS = 4096;

const example = (cell: string, line: number): Example => ({ cell: detached(shortened(cell)), line });

interface Counted extends Example {
  count: number;
}

const hashOf = (cell: string) => {
  let hash = 0;
  for (let at = Math.max(0, cell.length - HASHED_CHARS); at < cell.length; at++)
    hash = (Math.imul(hash, 31) + cell.charCodeAt(at)) | 0;
  return Math.imul(hash + cell.length, 0x9e3779b1) >>> 16;
};

const follows = (cell: string, last: string) =>
  cell.length > last.length || (cell.length === last.length && cell > last);

/** A column's numbers under one decimal mark. */
export class NumberReading {
  readonly bare = new Totals();
  readonly byUnit = new Map<string, Totals>();
  count = 0;
  firstMiss: Example | undefined;

  add(number: Quantity | undefined, cell: string, times: number, line: number) {
    if (!number) return void (this.firstMiss ??= example(cell, line));
    this.count += times;
    if (number.unit === undefined) return this.bare.add(number, times);
    if (!this.byUnit.has(number.unit) && this.byUnit.size < MAX_UNITS) this.byUnit.set(number.unit, new Totals());
    this.byUnit.get(number.unit)?.add(number, times);
  }
}

/** A column's dates under one order of day and month. */
export class DateReading {
  count = 0;
  min = "";
  max = "";
  firstMiss: Example | undefined;

  add(date: string | undefined, cell: string, times: number, line: number) {
    if (date === undefined) return void (this.firstMiss ??= example(cell, line));
    if (this.count === 0 || date < this.min) this.min = date;
    if (date > this.max) this.max = date;
    this.count += times;
  }
}

/**
 * All that one pass learns of a column. Whether `1.234` is a thousand, or `01/02` is in February, may be settled by
 * the last row, so each cell is read both ways and the choice is made at the end.
 */
export class Tally {
  filled = 0;
  placeholders = 0;
  /** Every distinct cell, until there are too many. Each is parsed only once, which is most of the speed. */
  values: Map<string, Counted> | undefined = new Map();
  numbers: { readonly point: NumberReading; readonly comma: NumberReading } | undefined = {
    point: new NumberReading(),
    comma: new NumberReading(),
  };
  dates: { readonly dayFirst: DateReading; readonly monthFirst: DateReading } | undefined = {
    dayFirst: new DateReading(),
    monthFirst: new DateReading(),
  };
  /** The first cell whose two readings are both valid and differ. */
  ambiguous: Example | undefined;
  /** The last cell, while each has come after the one before, as ids do. */
  rising: string | undefined = "";
  private ruledOut: DecimalMark | undefined;
  private nextReview = TRIAL_CELLS;
  private readonly maxDistinct: number;
  /** Some of `values` by our own hash: a Map is slow to hash a string that was just cut out. */
  private readonly recent: Array<Counted | undefined>;

  constructor(maxDistinct: number) {
    this.maxDistinct = maxDistinct;
    this.recent = Array(2 ** Math.ceil(Math.log2(maxDistinct + 1) + 1)).fill(undefined);
  }

  add(cell: string, line: number) {
    if (this.rising !== undefined) this.rising = follows(cell, this.rising) ? cell : undefined;
    if (cell === "") return;
    if (this.values) {
      const slot = hashOf(cell) & (this.recent.length - 1);
      const recent = this.recent[slot];
      const known = recent?.cell === cell ? recent : (this.recent[slot] = this.values.get(cell));
      if (known) return void known.count++;
      if (this.values.size < this.maxDistinct && cell.length <= MAX_COUNTED_CHARS) {
        const own = detached(cell);
        return void this.values.set(own, { cell: own, count: 1, line });
      }
      this.settle();
      this.values = undefined;
    }
    this.read(cell, 1, line);
    if (this.filled >= this.nextReview) this.review();
  }

  /** Reads the cells that were only counted so far. Call it once, after the last row. */
  settle() {
    for (const [cell, { count, line }] of this.values ?? []) this.read(cell, count, line);
  }

  private read(raw: string, times: number, line: number) {
    const cell = raw.trim();
    if (cell === "") return;
    this.filled += times;
    if (!this.numbers && !this.dates) return;
    const isNumber = this.readAsNumber(cell, times, line);
    if (!isNumber && !this.readAsDate(cell, times, line) && isPlaceholder(cell)) this.placeholders += times;
  }

  private readAsNumber(cell: string, times: number, line: number) {
    if (cell.charCodeAt(0) <= 48 && isCode(cell)) this.numbers = undefined;
    if (!this.numbers) return false;
    const point = this.ruledOut === "." ? undefined : readNumber(cell, ".");
    const isWhole = point?.scale === 0 && !cell.includes(",") && !cell.includes(".");
    const comma = this.ruledOut === "," ? undefined : isWhole ? point : readNumber(cell, ",");
    this.numbers.point.add(point, cell, times, line);
    this.numbers.comma.add(comma, cell, times, line);
    if (point && comma && point.value !== comma.value) this.ambiguous ??= example(cell, line);
    return point !== undefined || comma !== undefined;
  }

  private readAsDate(cell: string, times: number, line: number) {
    if (!this.dates) return false;
    const dayFirst = readDate(cell, "day_first");
    const monthFirst = hasYearLast(cell) ? readDate(cell, "month_first") : dayFirst;
    this.dates.dayFirst.add(dayFirst, cell, times, line);
    this.dates.monthFirst.add(monthFirst, cell, times, line);
    if (dayFirst && monthFirst && dayFirst !== monthFirst) this.ambiguous ??= example(cell, line);
    return dayFirst !== undefined || monthFirst !== undefined;
  }

  /** Stops trying a type that under a tenth of the cells have, and a decimal mark that is far behind the other. */
  private review() {
    this.nextReview = this.filled * 2;
    const isHopeless = (readings: Record<string, { count: number }>) =>
      Object.values(readings).every(({ count }) => count * 10 < this.filled - this.placeholders);
    if (this.numbers && isHopeless(this.numbers)) this.numbers = undefined;
    const lead = this.numbers ? this.numbers.point.count - this.numbers.comma.count : 0;
    if (Math.abs(lead) > TRIAL_CELLS / 2) this.ruledOut = lead > 0 ? "," : ".";
    if (this.dates && isHopeless(this.dates)) this.dates = undefined;
  }
}
