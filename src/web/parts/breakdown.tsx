import { count } from "../format.ts";
import { Amount } from "./figure.tsx";

interface Props {
  title: string;
  rows: ReadonlyArray<{ readonly name: string; readonly value: number | null }>;
}

export function Breakdown({ title, rows }: Props) {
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
