import { type Edit, RISK } from "./edits.ts";

/** Past this many distinct edits, new ones count as unique. */
const MAX_TRACKED = 200_000;
/** Less than this matches elsewhere by chance, or was reordered, which is an edit like any other. */
const MIN_MOVED_LINES = 3;
const MIN_MOVED_CHARS = 60;
const MOVED_SHARE = 0.6;
/** What each edit after a piece's riskiest adds, and how many do. */
const FURTHER_WEIGHT = 0.15;
const FURTHER_EDITS = 3;
const FEW_REPEATS = 2;
const SHOWN_WEIGHT = 0.03;

interface Weighed {
  readonly edits: ReadonlyArray<Edit>;
  readonly path: string | undefined;
  readonly reformatted: boolean;
}

/**
 * Weighs edits against the whole diff. A large change is mostly one edit made many times, or code that moved;
 * the mistake in it is the edit that nothing else repeats.
 */
export const editCensus = () => {
  const seen = new Map<number, { count: number; readonly path: string | undefined }>();
  const countOf = ({ key }: Edit) => seen.get(key)?.count ?? 1;

  /** The same line's key on the other side is the complement of its own. */
  const isMoved = ({ key, whole }: Edit) => whole && seen.has(~key);

  const record = (key: number, path: string | undefined) => {
    const known = seen.get(key);
    if (known) known.count++;
    else if (seen.size < MAX_TRACKED) seen.set(key, { count: 1, path });
  };

  /** A piece's risk, and the edit that it mostly comes from. Edits in `shown` count for little. */
  const weigh = ({ edits, path, reformatted }: Weighed, shown?: ReadonlySet<number>) => {
    const moved = edits.filter(isMoved).length;
    const chars = edits.reduce((sum, edit) => sum + (isMoved(edit) ? edit.line.code.trim().length : 0), 0);
    const leftTheFile = moved === edits.length && edits.some(({ key }) => seen.get(~key)?.path !== path);
    const isMove =
      leftTheFile || (moved >= MIN_MOVED_LINES && chars >= MIN_MOVED_CHARS && moved >= edits.length * MOVED_SHARE);
    const riskOf = (edit: Edit) => {
      if (isMove && isMoved(edit)) return RISK.moved;
      // Among lines that git paired wrongly after a formatter, one that seems altered was as a rule wrapped anew.
      const isAltered = isMove && !reformatted && edit.risk >= RISK.newCode;
      const risk = isAltered ? Math.max(edit.risk, RISK.alteredInMove) : edit.risk;
      return (
        (risk * (shown?.has(edit.key) ? SHOWN_WEIGHT : 1)) /
        (edit.risk === RISK.hazard ? 1 : 1 + Math.log2(countOf(edit)))
      );
    };
    const [top, ...others] = edits.map((edit) => ({ edit, risk: riskOf(edit) })).sort((a, b) => b.risk - a.risk);
    const further = others.slice(0, FURTHER_EDITS).reduce((sum, { risk }) => sum + risk * FURTHER_WEIGHT, 0);
    return {
      risk: (top?.risk ?? RISK.style) + further,
      edit: top?.edit,
      count: top && !top.edit.whole ? countOf(top.edit) : undefined,
      move: isMove ? (moved === edits.length ? "moved" : "mostly moved") : undefined,
    };
  };

  /** Neither moved nor one of many alike. */
  const isSingular = (edit: Edit) => !isMoved(edit) && countOf(edit) <= FEW_REPEATS;

  return { record, weigh, isSingular };
};
