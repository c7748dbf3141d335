import type { Format } from "../format.ts";

interface Props {
  value: number | null | undefined;
  format: Format;
  estimated?: boolean;
  /** Said in place of a missing value. */
  absent?: string;
}

/** A counter that was not reported is never shown as zero. */
export function Amount({ value, format, estimated, absent = "unavailable" }: Props) {
  if (value === null || value === undefined) return <span class="unavailable">{absent}</span>;
  return <span class="amount">{estimated ? `≈ ${format(value)}` : format(value)}</span>;
}

/** One entry of a `dl.figures`. */
export const Figure = ({ label, ...amount }: Props & { label: string }) => (
  <div>
    <dt>{label}</dt>
    <dd>
      <Amount {...amount} />
    </dd>
  </div>
);
