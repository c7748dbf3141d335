import { join } from "node:path";
import { Console, Effect, Option, Schema } from "effect";
import { maskSecrets } from "../../domain/secrets/mask.ts";
import { Journal, preview, type Reversal, reversalOf } from "../../domain/setup/journal.ts";
import { Dialog, Host, Installation, SetupError } from "../../services/setup.ts";
import { printable } from "../reports/layout.ts";

/** A file before and after; nothing where it does not exist. */
export interface Change {
  readonly title: string;
  readonly file: string;
  readonly before: string | undefined;
  readonly after: string | undefined;
  /** Command lines that make the change in our place. */
  readonly commands?: ReadonlyArray<readonly [program: string, ...args: Array<string>]> | undefined;
}

/** The editors throw on a file that they cannot follow. */
export const editing = <A>(file: string, edit: () => A) =>
  Effect.try({
    try: edit,
    catch: (cause) => {
      const reason = cause instanceof RangeError ? "it is nested too deeply." : (cause as Error).message;
      return new SetupError({ message: `${file}: ${reason}`, cause });
    },
  });

export const planChange = Effect.fnUntraced(function* (title: string, file: string, edit: (text: string) => string) {
  const before = yield* Host.use((host) => host.read(file));
  const after = yield* editing(file, () => edit(before ?? ""));
  return { title, file, before, after: after === "" ? before && after : after } satisfies Change;
});

export const isNeeded = (change: Change) => change.before !== change.after;

export const confirm = (question: string, yes: boolean) =>
  yes ? Effect.succeed(true) : Dialog.use((dialog) => dialog.confirm(question, true));

/** Shows a change and asks. */
export const offer = Effect.fnUntraced(function* (change: Change, yes: boolean) {
  const lines = maskSecrets(preview(change.before ?? "", change.after ?? "").join("\n"));
  const by = change.commands?.[0] ? ` (through ${change.commands[0][0]})` : "";
  yield* Console.log(printable(`\n${change.title}: ${change.file}${by}\n${lines.replace(/^/gm, "    ")}`));
  return yield* confirm("Make this change?", yes);
});

export const applyChange = Effect.fnUntraced(function* ({ file, before, after, commands }: Change) {
  const host = yield* Host;
  if (commands) return yield* Effect.forEach(commands, ([name, ...args]) => host.run(name, args), { discard: true });
  // The question may have waited for minutes, beside a running agent.
  if ((yield* host.read(file)) !== before)
    return yield* new SetupError({ message: `${file} changed meanwhile and was left alone. Run setup again.` });
  yield* after === undefined ? host.remove(file) : host.write(file, after);
});

const journalFile = Installation.useSync(({ folder }) => join(folder, "journal.json"));

/** With no journal, undo still finds our entries by name. */
export const readJournal = Effect.gen(function* () {
  const host = yield* Host;
  const text = yield* host.read(yield* journalFile);
  return Option.getOrElse(Schema.decodeOption(Journal)(text ?? ""), () => []);
});

export const writeJournal = Effect.fnUntraced(function* (journal: ReadonlyArray<Reversal>) {
  const host = yield* Host;
  yield* host.write(yield* journalFile, JSON.stringify(journal));
});

/** Makes a change so that `--undo` can restore the file to the byte. */
export const applyReversibly = Effect.fnUntraced(function* (change: Change) {
  yield* applyChange(change);
  const after = yield* Host.use((host) => host.read(change.file));
  if (after === undefined || after === change.before)
    return yield* new SetupError({ message: `${change.file} did not change. Add the lines above by hand.` });
  yield* writeJournal([...(yield* readJournal), reversalOf(change.file, change.before, after)]);
});

/** Runs one step. Its failure is printed and gives false, so that the other steps go on. */
export const step = <A, R>(effect: Effect.Effect<A, SetupError, R>) =>
  effect.pipe(
    Effect.as(true),
    Effect.catch((error) => Effect.as(Console.error(printable(error.message)), false)),
  );
