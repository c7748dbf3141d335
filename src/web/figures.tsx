// The parts that show numbers.
import { bytes, count, type Format } from "./format.ts";

interface AmountProps {
  value: number | null | undefined;
  format: Format;
  estimated?: boolean;
  /** Said in place of a missing value. */
  absent?: string;
}

/** A counter that was not reported is never shown as zero. */
export function Amount({ value, format, estimated, absent = "unavailable" }: AmountProps) {
  if (value === null || value === undefined) return <span class="unavailable">{absent}</span>;
  return (
    <span class="amount" title={format === bytes ? `${count(value)} bytes` : undefined}>
      {estimated ? `≈ ${format(value)}` : format(value)}
    </span>
  );
}

/** One entry of a `dl.figures`. */
export const Figure = ({ label, ...amount }: AmountProps & { label: string }) => (
  <div>
    <dt>{label}</dt>
    <dd>
      <Amount {...amount} />
    </dd>
  </div>
);

interface BreakdownProps {
  title: string;
  rows: ReadonlyArray<{ readonly name: string; readonly value: number | null }>;
}

export function Breakdown({ title, rows }: BreakdownProps) {
  const highest = Math.max(1, ...rows.map((row) => row.value ?? 0));
  return (
    <div class="breakdown">
      <h3>{title}</h3>
      <ul>
        {rows.map(({ name, value }) => (
          <li key={name}>
            <span class="name" title={name}>
              {name}
            </span>
            <Amount value={value} format={count} />
            <span class="meter" style={{ width: `${((value ?? 0) / highest) * 100}%` }} />
          </li>
        ))}
      </ul>
    </div>
  );
}

export interface Column {
  readonly label: string;
  readonly value: number | null;
  /** A share of the value, drawn darker. */
  readonly part: number | null;
}

interface ChartProps {
  title: string;
  /** What the value and its part are called. */
  names: readonly [value: string, part: string];
  columns: ReadonlyArray<Column>;
  format: Format;
  /** For the axis, where it needs a shorter form. */
  scale?: Format;
}

/** The least round number that is no lower than the highest column. */
function ceilingOf(highest: number) {
  const unit = 10 ** Math.floor(Math.log10(Math.max(1, highest)));
  return unit * ([1, 2, 4, 6, 8].find((step) => step * unit >= highest) ?? 10);
}

const share = (part: number | null, whole: number | null) => `${part && whole ? Math.min(1, part / whole) * 100 : 0}%`;

/** Columns for the eye, and the same figures as a table for a screen reader. */
export function TimeChart({ title, names, columns, format, scale = format }: ChartProps) {
  const ceiling = ceilingOf(Math.max(...columns.map((column) => column.value ?? 0)));
  const cells = ({ value, part }: Column) => [value, part].map((amount) => <Amount value={amount} format={format} />);
  return (
    <div class="chart">
      <div class="chart-head">
        <h3>{title}</h3>
        <span class="key">{names[0]}</span>
        <span class="key part">{names[1]}</span>
      </div>
      <div class="plot" aria-hidden="true">
        <div class="scale">
          <span>{scale(ceiling)}</span>
          <span>0</span>
        </div>
        <div class="columns">
          {columns.map((column) => (
            <div class="column" key={column.label}>
              {column.value === null && "?"}
              {Boolean(column.value) && (
                <div class="fill" style={{ height: share(column.value, ceiling) }}>
                  <div class="part" style={{ height: share(column.part, column.value) }} />
                </div>
              )}
              <div class="tip">
                <b>{column.label}</b>
                {cells(column).map((cell, index) => (
                  <span>
                    {names[index]} {cell}
                  </span>
                ))}
              </div>
            </div>
          ))}
        </div>
        <div class="dates">
          <span>{columns[0]?.label}</span>
          <span>{columns.at(-1)?.label}</span>
        </div>
      </div>
      <div class="for-readers">
        <table>
          <caption>{title}</caption>
          <tr>
            {["Period", ...names].map((name) => (
              <th scope="col">{name}</th>
            ))}
          </tr>
          {columns.map((column) => (
            <tr key={column.label}>
              <th scope="row">{column.label}</th>
              {cells(column).map((cell) => (
                <td>{cell}</td>
              ))}
            </tr>
          ))}
        </table>
      </div>
    </div>
  );
}
