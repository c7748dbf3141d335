// The one stage at which secrets are masked, whichever reader or tool the text came by.
import { Effect, Option, Stream } from "effect";
import { headerUnder } from "../../domain/secrets/columns.ts";
import { kindOf } from "../../domain/secrets/files.ts";
import { maskSecrets, quotesOf, stringsOf } from "../../domain/secrets/mask.ts";
import { mayBePrintedFile, type Surroundings, surroundingsOf } from "../../domain/secrets/structure.ts";
import { extensionOf } from "../../domain/text/formats.ts";
import { Fs, type Source } from "../../services/fs.ts";
import { isWithin, versionOfText } from "../readers/sources.ts";
import type { Input } from "./job.ts";

/** A larger file is read a second time only if its quotes give cause. */
const ALWAYS_SCANNED_BYTES = 2_000_000;
/** A table's header may stand under a title and some empty rows. */
const HEADER_LINES = 10;
const DELIMITED = /^(?:csv|tsv|tab)$/;

const tableHeader = (source: Source) =>
  Effect.map(Stream.runHead(source.text), (head) => ({
    header: Option.getOrElse(head, () => "")
      .split("\n", HEADER_LINES)
      .map((line, at, lines) => headerUnder(lines[at - 1] ?? "", line))
      .find(Boolean),
  }));

const scanned = Effect.fnUntraced(function* (source: Source, quotes: ReadonlyArray<string>) {
  if (!isWithin(source, ALWAYS_SCANNED_BYTES) && !quotes.some(mayBePrintedFile)) return {};
  const scan = surroundingsOf(quotes);
  yield* Stream.runForEach(source.text, (chunk) => Effect.sync(() => scan.push(chunk)));
  return scan.finish();
});

/** What the rest of a file says of its quotes. A file that is deleted, or is no text, says nothing. */
const surroundingsIn = (inputs: ReadonlyArray<Input>, path: string | undefined, quotes: ReadonlyArray<string>) =>
  Effect.gen(function* () {
    const named = inputs.find(({ source, format }) => source.path === path && format !== "folder");
    const source = named?.source ?? (path === undefined ? undefined : yield* (yield* Fs).open(path));
    if (!source) return {};
    return yield* DELIMITED.test(extensionOf(path ?? "")) ? tableHeader(source) : scanned(source, quotes);
  }).pipe(Effect.orElseSucceed((): Surroundings => ({})));

/** Source code is judged by its own lines, and a binary document's text was masked whole when it was extracted. */
const needsSurroundings = (path: string | undefined) =>
  path === undefined || (kindOf(path) !== "code" && !/^(?:pdf|(?:doc|xls|ppt)[xm]|od[tsp])$/.test(extensionOf(path)));

/** Masks what was read from `inputs` or found by a search. A quote is judged with the lines of its file that it left out. */
export const masked = Effect.fnUntraced(function* <A>(value: A, inputs: ReadonlyArray<Input>) {
  const surroundings = yield* Effect.forEach(
    quotesOf(value).filter(({ path }) => needsSurroundings(path)),
    ({ path, texts }) => Effect.map(surroundingsIn(inputs, path, texts), (found) => [path, found] as const),
    { concurrency: 8 },
  );
  return maskSecrets(value, { surroundings: new Map(surroundings) });
});

/** A call's arguments as they may be stored, and the version that each input has when it is read from those. */
export const maskedArguments = Effect.fnUntraced(function* <Args>(given: Args, inputs: ReadonlyArray<Input>) {
  const args = yield* masked(given, []);
  const after = stringsOf(args);
  const changed = new Map(
    stringsOf(given).flatMap((text, at) =>
      text === after[at] ? [] : [[versionOfText(text), versionOfText(after[at] ?? "")] as const],
    ),
  );
  return { args, versions: inputs.map(({ source: { version } }) => changed.get(version) ?? version) };
});
