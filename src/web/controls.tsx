// The parts that take a choice.
import type { ComponentChildren } from "preact";
import { useId } from "preact/hooks";
import { Failure } from "./parts.tsx";
import { useSaved } from "./server-state.ts";

interface SegmentsProps<Value> {
  label: string;
  options: ReadonlyArray<readonly [value: Value, label: string]>;
  value: Value;
  onChoose: (value: Value) => void;
}

/** A row of choices. They are radio buttons, so the arrow keys move between them. */
export function Segments<Value>({ label, options, value, onChoose }: SegmentsProps<Value>) {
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

interface RowProps {
  label: string;
  hint: string;
  error?: string | null | undefined;
  /** The control, given the attributes that tie it to the label and the hint. */
  children: (names: { "aria-labelledby": string; "aria-describedby": string }) => ComponentChildren;
}

export function Setting({ label, hint, error, children }: RowProps) {
  const id = useId();
  return (
    <div class="setting">
      <div>
        <div id={`${id}-label`}>{label}</div>
        <p id={`${id}-hint`} class="hint">
          {hint}
        </p>
      </div>
      {children({ "aria-labelledby": `${id}-label`, "aria-describedby": `${id}-hint` })}
      <Failure error={error} />
    </div>
  );
}

interface SwitchProps extends Omit<RowProps, "children"> {
  on: boolean;
  save: (on: boolean) => Promise<unknown>;
  /** Replaces the hint during a save that takes a while. */
  whileSaving?: string;
}

export function Switch({ label, hint, error, on, save, whileSaving }: SwitchProps) {
  const state = useSaved(on, save);
  return (
    <Setting label={label} hint={(state.saving && whileSaving) || hint} error={state.error ?? error}>
      {(names) => (
        <input
          type="checkbox"
          role="switch"
          checked={state.value}
          onChange={() => state.choose(!state.value)}
          {...names}
        />
      )}
    </Setting>
  );
}
