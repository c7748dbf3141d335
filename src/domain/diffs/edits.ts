// Weighs each edit by how likely its kind is to change behaviour by mistake.
import { Hash } from "effect";
import { type Change, essence, type Replacement } from "./alignment.ts";
import { BRANCH, COMPUTES, DECISIVE, GUARD, HAZARD, IMPORT, OUTPUT } from "./hazards.ts";
import { isIndent, isSpacing, type Line, readable } from "./meaning.ts";
import type { DiffLine } from "./parser.ts";

/** How likely each kind of edit is to change behaviour by mistake, on a scale that only orders them. */
export const RISK = {
  prose: 0.05,
  style: 0.1,
  moved: 0.1,
  routine: 0.3,
  wording: 0.7,
  longRemoval: 0.7,
  newCode: 1,
  newLogic: 1.3,
  insertion: 2,
  rewrite: 2,
  removal: 2.5,
  newBranch: 3,
  smallEdit: 3.5,
  alteredInMove: 5,
  guardRemoved: 5,
  logic: 6,
  hazard: 7,
};

/** The smallest thing that a diff does, and the unit in which repeats are counted. */
export interface Edit {
  /** Equal for the same edit in another place. */
  readonly key: number;
  readonly risk: number;
  readonly line: Line;
  /** Where in the line it is, as nearly as is known. */
  readonly column: number;
  /** A line that was added or removed whole, and so may have moved. */
  readonly whole: boolean;
}

/** Past this, a line is data. */
const EXAMINED_CHARS = 1000;
/** A replacement of more tokens is a rewrite, in which an operator or a number is nothing special. */
const SMALL_EDIT_TOKENS = 6;

/** A sentence: in a document, or in a comment that could not be told for certain. */
const PROSE =
  /^\s*(?!(?:return|raise|assert|yield|del|import|from|if|and|or|not|[A-Z]{2,})\b)(?:[\p{L}'`-]+[,.:]? ){4}[^=;{}]*$/u;

const isString = (token: string) => token.length > 1 && /^["'`]/.test(token);

/** What a formatter leaves alone. */
const substance = (tokens: ReadonlyArray<string>) =>
  tokens
    .filter((token) => !",;(){}".includes(token) && !isSpacing(token))
    .map((token) => (isString(token) ? `"${token.slice(1, -1).replace(/\\(?=["'])/g, "")}` : token));

/** Two runs of tokens without what they share at their start and at their end. */
export const withoutCommonEnds = (old: ReadonlyArray<string>, now: ReadonlyArray<string>) => {
  let [head, tail] = [0, 0];
  const shorter = Math.min(old.length, now.length);
  while (head < shorter && old[head] === now[head]) head++;
  while (head + tail < shorter && old.at(-1 - tail) === now.at(-1 - tail)) tail++;
  return { old: old.slice(head, old.length - tail), now: now.slice(head, now.length - tail) };
};

/** A replacement without the changes of style at its ends, so that the same edit looks the same everywhere. */
const core = (before: ReadonlyArray<string>, after: ReadonlyArray<string>) =>
  withoutCommonEnds(substance(before), substance(after));

const isHazard = ({ kind, code }: Line) => kind === "added" && HAZARD.test(code.slice(0, EXAMINED_CHARS));

const lineRisk = (line: Line) => {
  const code = line.code.slice(0, EXAMINED_CHARS);
  if (PROSE.test(code)) return RISK.prose;
  if (isHazard(line)) return RISK.hazard;
  if (!/[\p{L}\p{N}]/u.test(code)) return RISK.style;
  if (IMPORT.test(code) || OUTPUT.test(code)) return RISK.routine;
  if (line.kind === "added") return RISK.newCode;
  return GUARD.test(code) ? RISK.guardRemoved : RISK.removal;
};

/** `const a: Map<K, V> =` and `def f(a: int) -> str` add what looks like operators, and change nothing. */
const isAnnotation = (tokens: ReadonlyArray<string>) => tokens[0] === ":" || tokens[0] === "->" || tokens[0] === "as";

const tokenRisk = ({ old, now }: ReturnType<typeof core>) => {
  const all = [...old, ...now];
  if (old.length === 0 && isAnnotation(now)) return RISK.routine;
  if (all.length <= SMALL_EDIT_TOKENS && all.some((token) => DECISIVE.test(token) || isIndent(token)))
    return RISK.logic;
  if (all.every(isString)) {
    if (!all.every((token) => readable(token).includes(" "))) return RISK.smallEdit;
    return /\b(?:SELECT|UPDATE|DELETE|WHERE)\b/.test(old.join(" ")) ? RISK.logic : RISK.wording;
  }
  const lostGuard = old.some((token) => !isString(token) && GUARD.test(token)) && !GUARD.test(now.join(" "));
  if (lostGuard || (now.length === 0 && old.some((token) => DECISIVE.test(token)))) return RISK.guardRemoved;
  if (now.length === 0) return RISK.smallEdit;
  if (old.length === 0) return RISK.insertion;
  return all.length <= SMALL_EDIT_TOKENS ? RISK.smallEdit : RISK.rewrite;
};

/** Whether the `<` and `>` that a change adds or removes are those of a type: it has one, and its comparisons stay. */
const changesTypeBrackets = ({ removed, added }: Change) => {
  const [before = "", after = ""] = [removed, added].map((lines) => lines.map(({ meaning }) => `${meaning} `).join(""));
  const comparisons = (text: string) => text.match(/ [<>] /g)?.join();
  return /\b[A-Z][a-z]\w{0,80}</.test(before + after) && comparisons(before) === comparisons(after);
};

const withoutBrackets = (tokens: ReadonlyArray<string>) => tokens.map((token) => token.replace(/^[<>]$/, "bracket"));

const replacementEdit = ({ before, after, line }: Replacement, isInType: boolean): Edit => {
  const tokens = core(before, after);
  const all = [...tokens.old, ...tokens.now];
  const code = line.code.slice(0, EXAMINED_CHARS);
  const riskOf = () => {
    // Parentheses can change the order of operations, though as a rule a formatter moved them.
    if (all.length === 0)
      return [...before, ...after].some((token) => token === "(" || isSpacing(token)) ? RISK.wording : RISK.style;
    if (PROSE.test(code) || (all.every(isIndent) && tokens.old.length !== tokens.now.length)) return RISK.prose;
    const weighed = isInType ? { old: withoutBrackets(tokens.old), now: withoutBrackets(tokens.now) } : tokens;
    return Math.min(tokenRisk(weighed), IMPORT.test(code) || OUTPUT.test(code) ? RISK.routine : Infinity);
  };
  const [old, now] = all.length === 0 ? [before, after] : [tokens.old, tokens.now];
  const column = Math.max(0, line.code.indexOf(readable(after[0] ?? before[0] ?? "")));
  return { key: Hash.string(`${old.join(" ")}\0${now.join(" ")}`), risk: riskOf(), line, column, whole: false };
};

/** A removed line's key is the complement of the key that it would have if it were added. */
export const lineKey = (line: DiffLine) => {
  const content = Hash.string(essence(line));
  return line.kind === "added" ? content : ~content;
};

const wholeLineEdit = (line: Line, risk: number): Edit => ({
  key: lineKey(line),
  risk,
  line,
  column: 0,
  whole: true,
});

/** A few lines put into old code can break it; a long stretch of new code is, line for line, less likely to. */
const FEW_LINES = 4;

const wholeLineEdits = ({ removed, added, isPart }: Change) => {
  const lines = [...removed, ...added].filter(({ kind, code }) => kind !== "context" && code.trim() !== "");
  // A guard that the new lines seem to have too was rewritten, not removed.
  const isRewrite = removed.length > 0 && added.some(({ code }) => GUARD.test(code));
  return lines.map((line) => {
    const risk = lineRisk(line);
    const isLong = isPart || (line.kind === "removed" ? removed : added).length > FEW_LINES;
    if (line.kind === "removed") {
      if (isLong && risk === RISK.removal) return wholeLineEdit(line, RISK.longRemoval);
      const most = isLong && (isPart || isRewrite) ? RISK.newCode : isRewrite ? RISK.rewrite : risk;
      return wholeLineEdit(line, Math.min(risk, most));
    }
    if (risk !== RISK.newCode) return wholeLineEdit(line, risk);
    if (isLong) return wholeLineEdit(line, COMPUTES.test(line.code) ? RISK.newLogic : risk);
    return wholeLineEdit(line, BRANCH.test(line.code) ? RISK.newBranch : RISK.insertion);
  });
};

/** White space that may have a meaning. It is known by the token before it, so a formatter's many count for little. */
const layoutEdits = ({ removed, added }: Change): ReadonlyArray<Edit> => {
  const [line, old] = [added[0], removed[0]?.code.trim() ?? ""];
  if (!line) return [];
  const now = line.code.trim();
  let common = 0;
  while (common < now.length && now[common] === old[common]) common++;
  const last = /(?:\w+|\W)?$/.exec(now.slice(Math.max(0, common - 40), common).trimEnd())?.[0] ?? "";
  const risk = now === old || /^\w/.test(last) ? RISK.smallEdit : RISK.wording;
  return [{ key: Hash.string(`layout ${now === old ? "" : last}`), risk, line, column: common, whole: false }];
};

export const editsOf = (change: Change): ReadonlyArray<Edit> => {
  const { removed, added, replacements } = change;
  if (!replacements) return wholeLineEdits(change);
  if (replacements.length === 0) return layoutEdits(change);
  const isInType = changesTypeBrackets(change);
  const edits = replacements.map((replacement) => replacementEdit(replacement, isInType));
  const hazards = added.filter(isHazard);
  if (hazards.length === 0 || removed.some(({ code }) => HAZARD.test(code.slice(0, EXAMINED_CHARS)))) return edits;
  return [...edits, ...hazards.map((line) => wholeLineEdit(line, lineRisk(line)))];
};
