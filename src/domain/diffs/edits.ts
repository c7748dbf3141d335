import { Hash } from "effect";
import type { Change, Replacement } from "./align.ts";
import { DECISIVE, GUARD, HAZARD, IMPORT, OUTPUT } from "./hazards.ts";
import type { DiffLine } from "./parser.ts";
import { isIndent, type Syntax } from "./syntax.ts";

/** How likely each kind of edit is to change behaviour by mistake, on a scale that only orders them. */
export const RISK = {
  comment: 0.05,
  style: 0.1,
  moved: 0.1,
  routine: 0.3,
  wording: 0.7,
  newCode: 1,
  insertion: 1.5,
  rewrite: 2,
  removal: 2.5,
  name: 3.5,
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
  readonly line: DiffLine;
  /** Where in the line it is, as nearly as is known. */
  readonly column: number;
  /** A line that was added or removed whole, and so may have moved. */
  readonly whole: boolean;
}

/** Past this, a line is data. */
const EXAMINED_CHARS = 1000;
/** A replacement of more tokens is a rewrite, in which an operator or a number is nothing special. */
const SMALL_EDIT_TOKENS = 6;

/** A sentence in a block comment or a docstring whose start is out of sight. */
const PROSE =
  /^\s*(?!(?:return|raise|assert|yield|del|import|from|if|and|or|not|[A-Z]{2,})\b)(?:[\p{L}'`-]+[,.:]? ){4}[^=;{}]*$/u;

const isString = (token: string) => token.length > 1 && /^["'`]/.test(token);
const isName = (token: string) => /^[\p{L}_$]/u.test(token);

/** What a formatter leaves alone. */
const substance = (tokens: ReadonlyArray<string>) =>
  tokens
    .filter((token) => !" ,;(){}".includes(token))
    .map((token) => (isString(token) ? `"${token.slice(1, -1).replace(/\\(?=["'])/g, "")}` : token));

const isHazard = ({ kind, code }: DiffLine) => kind === "added" && HAZARD.test(code.slice(0, EXAMINED_CHARS));

const lineRisk = (line: DiffLine, syntax: Syntax) => {
  const code = line.code.slice(0, EXAMINED_CHARS);
  if (syntax.comment.test(code) || PROSE.test(code)) return RISK.comment;
  if (isHazard(line)) return RISK.hazard;
  if (!/[\p{L}\p{N}]/u.test(code)) return RISK.style;
  if (IMPORT.test(code) || OUTPUT.test(code)) return RISK.routine;
  if (line.kind === "added") return RISK.newCode;
  return GUARD.test(code) ? RISK.guardRemoved : RISK.removal;
};

/** `const a: Map<K, V> =` and `def f(a: int) -> str` add what looks like operators, and change nothing. */
const isAnnotation = (tokens: ReadonlyArray<string>) => tokens[0] === ":" || tokens[0] === "->" || tokens[0] === "as";

const tokenRisk = (before: ReadonlyArray<string>, after: ReadonlyArray<string>) => {
  const [old, now] = [substance(before), substance(after)];
  const all = [...old, ...now];
  if (old.join(" ") === now.join(" ")) return /[()]/.test([...before, ...after].join("")) ? RISK.wording : RISK.style;
  if (old.length === 0 && isAnnotation(now)) return RISK.routine;
  if (all.length <= SMALL_EDIT_TOKENS && all.some((token) => DECISIVE.test(token) || isIndent(token)))
    return RISK.logic;
  if (all.every(isString)) {
    if (!all.every((token) => token.includes(" "))) return RISK.removal;
    return /\b(?:SELECT|UPDATE|DELETE|WHERE)\b/.test(old.join(" ")) ? RISK.logic : RISK.wording;
  }
  const lostGuard = old.some((token) => !isString(token) && GUARD.test(token)) && !GUARD.test(now.join(" "));
  if (lostGuard || (now.length === 0 && old.some((token) => DECISIVE.test(token)))) return RISK.guardRemoved;
  if (now.length === 0) return RISK.name;
  if (old.length === 0) return RISK.insertion;
  return all.length === 2 && all.every(isName) ? RISK.name : RISK.rewrite;
};

const replacementRisk = ({ before, after, line }: Replacement, syntax: Syntax) => {
  const isCode = (token: string) => token === "*" || !syntax.comment.test(token);
  const [old, now] = [before.filter(isCode), after.filter(isCode)];
  const whole = [...old, ...now].every(isIndent) && old.length !== now.length;
  if (old.length + now.length === 0 || whole || PROSE.test(line.code.slice(0, EXAMINED_CHARS))) return RISK.comment;
  const risk = tokenRisk(old, now);
  return IMPORT.test(line.code) || OUTPUT.test(line.code) ? Math.min(risk, RISK.routine) : risk;
};

/** A removed line's key is the complement of the key that it would have if it were added. */
export const lineKey = ({ kind, code }: DiffLine) => {
  const content = Hash.string(code.replace(/\s+/g, ""));
  return kind === "added" ? content : ~content;
};

const wholeLineEdit = (line: DiffLine, syntax: Syntax, ceiling: number): Edit => {
  const risk = Math.min(lineRisk(line, syntax), line.kind === "removed" ? ceiling : Infinity);
  return { key: lineKey(line), risk, line, column: 0, whole: true };
};

export const editsOf = ({ removed, added, replacements }: Change, syntax: Syntax): ReadonlyArray<Edit> => {
  if (!replacements) {
    // A guard that the new lines seem to have too was rewritten, not removed.
    const ceiling = removed.length > 0 && added.some(({ code }) => GUARD.test(code)) ? RISK.rewrite : Infinity;
    const lines = [...removed, ...added].filter(({ code }) => code.trim() !== "");
    return lines.map((line) => wholeLineEdit(line, syntax, ceiling));
  }
  const edits = replacements.map((replacement): Edit => {
    const { before, after, line } = replacement;
    const column = Math.max(0, line.code.indexOf(after[0] ?? before[0] ?? ""));
    const key = Hash.string(`${before.join(" ")}\0${after.join(" ")}`);
    return { key, risk: replacementRisk(replacement, syntax), line, column, whole: false };
  });
  const hazards = added.filter(isHazard);
  if (hazards.length === 0 || removed.some(({ code }) => HAZARD.test(code.slice(0, EXAMINED_CHARS)))) return edits;
  return [...edits, ...hazards.map((line) => wholeLineEdit(line, syntax, Infinity))];
};
