import type { Format } from "../format.ts";
import { Amount } from "./figure.tsx";

export interface Column {
  readonly label: string;
  readonly value: number | null;
  /** A share of the value, drawn darker. */
  readonly part: number | null;
}

interface Props {
  title: string;
  /** What the value and its part are called. */
  names: readonly [value: string, part: string];
  columns: ReadonlyArray<Column>;
  format: Format;
}

/** The least round number that is no lower than the highest column. */
function ceilingOf(highest: number) {
  const unit = 10 ** Math.floor(Math.log10(Math.max(1, highest)));
  return unit * ([1, 2, 4, 6, 8].find((step) => step * unit >= highest) ?? 10);
}

const share = (part: number | null, whole: number | null) => `${part && whole ? Math.min(1, part / whole) * 100 : 0}%`;

/** Columns for the eye, and the same figures as a table for a screen reader. */
export function TimeChart({ title, names, columns, format }: Props) {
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
          <span>{format(ceiling)}</span>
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
