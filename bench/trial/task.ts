export const KINDS = {
  failure: "why tests or a CI job failed",
  pdf: "a fact in a PDF",
  table: "a figure from a table or JSON",
  locate: "where to fix an issue",
  trace: "trace a flow, list call sites, history",
  review: "review a release",
  incident: "an incident in several logs",
};

/** Fills an empty folder with what the agent works on. */
export type Material = (folder: string) => void;

export interface Task {
  readonly kind: keyof typeof KINDS;
  readonly prompt: string;
  readonly material: Material;
  /** Whether the product's ranking was tuned on this material. */
  readonly tuned: boolean;
  /** A right answer matches every one of these patterns. */
  readonly expected: readonly RegExp[];
}

export const SETS = ["i", "j", "k", "l", "m"];

/** A set's tasks by their ids, such as `i01`. */
export async function loadSet(set: string): Promise<Map<string, Task>> {
  if (!SETS.includes(set)) throw new Error(`No set is named "${set}". There are: ${SETS.join(", ")}.`);
  const { tasks }: { tasks: Task[] } = await import(`./sets/${set}.ts`);
  return new Map(tasks.map((task, at) => [set + String(at + 1).padStart(2, "0"), task]));
}

/** Matches a figure with or without commas between its thousands, but not as a part of a longer one. */
export function figure(value: string) {
  const [whole = "", fraction] = value.split(".");
  const digits = whole.replace(/\B(?=(\d{3})+$)/g, ",?");
  return new RegExp(String.raw`(?<![\d.])${digits}${fraction ? `\\.${fraction}` : "(?!,?\\d|\\.\\d*[1-9])"}`);
}
