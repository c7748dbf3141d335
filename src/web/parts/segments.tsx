import { useId } from "preact/hooks";

interface Props<Value> {
  label: string;
  options: ReadonlyArray<readonly [value: Value, label: string]>;
  value: Value;
  onChoose: (value: Value) => void;
}

/** A row of choices. They are radio buttons, so the arrow keys move between them. */
export function Segments<Value>({ label, options, value, onChoose }: Props<Value>) {
  const name = useId();
  return (
    <div class="segments" role="radiogroup" aria-label={label}>
      {options.map(([option, text]) => (
        <label key={text}>
          <input type="radio" name={name} checked={option === value} onChange={() => onChoose(option)} />
          {text}
        </label>
      ))}
    </div>
  );
}
