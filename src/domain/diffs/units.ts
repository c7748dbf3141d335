// Regroups a diff's pieces by definition, and tells changes to old code from what is wholly new or wholly gone.
import { IMPORT } from "./hazards.ts";
import type { Line } from "./meaning.ts";
import { signed } from "./pieces.ts";
import { contextOf, spanOf } from "./quotes.ts";
import type { RankedHunk } from "./ranking.ts";
import type { Owner, Standing, Whole } from "./symbols.ts";

/** A line with the piece that it came in. */
export interface Row extends Line, Standing {
  readonly piece: RankedHunk;
}

/** The changes to one definition, or to the lines between two. */
export interface Unit {
  readonly path: string | undefined;
  readonly symbol: string | undefined;
  /** The definition that it is part of, if that is wholly new or wholly gone. */
  readonly whole: Whole | undefined;
  readonly rows: ReadonlyArray<Row>;
  readonly note?: string;
}

/** A longer definition is cut between two pieces. */
const UNIT_CHARS = 6000;
/** With this share of its lines added or removed, a definition that only one side has is new or gone. */
const WHOLE_SHARE = 0.75;

export const isChanged = ({ kind }: Line) => kind !== "context";

const rowsOf = (piece: RankedHunk): ReadonlyArray<Row> => {
  const { lines, standings = [] } = piece.hunk;
  const { above, below } = contextOf(piece);
  const beside = (context: ReadonlyArray<Line>, standing: Standing | undefined) =>
    context.map((line) => ({ ...line, piece, owner: standing?.host ?? standing?.owner }));
  return [
    ...beside(above, standings[0]),
    ...lines.map((line, at) => ({ ...line, piece, owner: undefined, ...standings[at] })),
    ...beside(below, standings.at(-1)),
  ];
};

export const isInSignature = ({ owner, at }: Row) => owner?.signature.some((line) => line.at === at) === true;

/** A heading cannot tell overloads apart, so each that changed begins with its signature. */
const withSignatures = (rows: ReadonlyArray<Row>) => {
  const changed = new Set(rows.filter(isChanged).map(({ host, owner }) => host ?? owner));
  const present = new Set(rows.filter(({ kind }) => kind !== "removed").map(({ at }) => at));
  return rows.flatMap((row): ReadonlyArray<Row> => {
    const { piece, order, host, owner } = row;
    const own = host ?? owner;
    const missing = own && changed.has(own) ? own.signature.filter(({ at }) => at < row.at && !present.has(at)) : [];
    for (const { at } of missing) present.add(at);
    const context = { kind: "context", oldAt: NaN, order, piece, owner: own } as const;
    return [...missing.map((line) => ({ ...line, ...context, text: ` ${line.code}` })), row];
  });
};

/** The rows, each with the definition that it is shown in. */
const placed = (rows: ReadonlyArray<Row>) => {
  const changed = Map.groupBy(
    rows.filter((row) => isChanged(row) && /\w/.test(row.meaning)),
    ({ owner }) => owner?.whole?.key,
  );
  // A definition that was only renamed has a new name too, but keeps more of its lines than git pairs by chance.
  const wholeOf = (owner: Owner | undefined) => {
    const whole = owner?.whole;
    return whole && (changed.get(whole.key)?.length ?? 0) >= whole.lines * WHOLE_SHARE ? whole : undefined;
  };
  /** A line that git paired between two unrelated definitions has left the one and entered the other. */
  const unpaired = (row: Row): ReadonlyArray<Row> =>
    row.former && row.meaning !== "" && (wholeOf(row.owner) || wholeOf(row.former))
      ? [
          { ...row, ...signed(row, "removed"), owner: row.former },
          { ...row, ...signed(row, "added") },
        ]
      : [row];
  return rows.flatMap(unpaired).map((row) => {
    const {
      owner,
      host,
      piece: { hunk },
    } = row;
    const shown = host && !wholeOf(host) && !wholeOf(owner) ? host : owner;
    const [symbol, whole] = [hunk.standings ? shown?.symbol : hunk.symbol, wholeOf(shown)];
    // A one-line definition is read with its neighbours, under the name of their type.
    if (shown?.isOneLine && (!whole || whole.symbol === symbol))
      return { row, symbol: /^(.+)\./.exec(shown.symbol)?.[1] };
    return { row, symbol, whole, isFunction: shown?.isFunction };
  });
};

const saysSomething = (row: Row) => row.piece.hunk.mayBeInString || row.meaning + row.code.trim() !== "";

const unitsOfFile = (path: string | undefined, pieces: ReadonlyArray<RankedHunk>): ReadonlyArray<Unit> => {
  const units: Array<Unit & { rows: Array<Row>; chars: number }> = [];
  // Git may weave one function into another, so each stays open for its later lines.
  const functions = new Map<string | undefined, (typeof units)[number]>();
  let latest: (typeof units)[number] | undefined;
  for (const { row, symbol, whole, isFunction } of placed(withSignatures(pieces.flatMap(rowsOf)))) {
    const isBlank = row.code.trim() === "" && latest?.rows.at(-1)?.piece === row.piece;
    const isLatest = isBlank || (latest?.symbol === symbol && latest?.whole === whole);
    let unit = isLatest ? latest : isFunction ? functions.get(symbol) : undefined;
    const last = unit?.rows.at(-1) ?? row;
    const isApart =
      row.piece.hunk.place < last.piece.hunk.place || row.piece.hunk.mayBeInString !== last.piece.hunk.mayBeInString;
    if (!unit || (last.piece !== row.piece && (unit.chars > UNIT_CHARS || isApart))) {
      unit = { path, symbol, whole, rows: [], chars: 0 };
      units.push(unit);
      if (isFunction) functions.set(symbol, unit);
    }
    unit.rows.push(row);
    unit.chars += row.text.length;
    latest = unit;
  }
  return units
    .filter((unit) => unit.rows.some((row) => isChanged(row) && saysSomething(row)))
    .sort((a, b) => (spanOf(a.rows).start ?? 0) - (spanOf(b.rows).start ?? 0));
};

/** File by file, each from the top. */
export const unitsOf = (pieces: ReadonlyArray<RankedHunk>) =>
  [
    ...Map.groupBy(
      pieces.toSorted((a, b) => a.order - b.order),
      ({ hunk }) => hunk.path,
    ),
  ].flatMap(([path, own]) => unitsOfFile(path, own));

export const isNew = ({ whole }: Unit) => whole?.isAdded === true;

/** The new units that old code may reach: the diff's other lines name them, or name a new one that does. */
export const reachedUnits = (units: ReadonlyArray<Unit>, isAsked: (name: string) => boolean) => {
  const byName = Map.groupBy(units.filter(isNew), ({ whole }) => whole?.name);
  const reached = new Set(
    units.filter((unit) => !isNew(unit) || unit.whole?.mayRunUnnamed || isAsked(unit.whole?.name ?? "")),
  );
  // The loop also visits the units that it adds.
  for (const { rows } of reached) {
    for (const { kind, meaning, code } of rows) {
      if (kind === "added" && IMPORT.test(code)) continue;
      for (const word of meaning.match(/[\p{L}\p{N}_$]+/gu) ?? []) {
        for (const unit of byName.get(word) ?? []) reached.add(unit);
        byName.delete(word);
      }
    }
  }
  return reached;
};
