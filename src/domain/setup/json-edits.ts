import { isDeepStrictEqual } from "node:util";
import {
  createScanner,
  findNodeAtLocation,
  type JSONVisitor,
  type Node,
  parse,
  type ParseError,
  parseTree,
  visit,
} from "jsonc-parser";
import { type Path, rememberingLast, startsWith, valueAt } from "./settings-tree.ts";
import { blankingBom, type Span, splice, spliceLines } from "./text-edits.ts";

// jsonc-parser's own `modify` reformats the neighbours of what it changes, so only its positions are used.
const LENIENT = { allowTrailingComma: true, allowEmptyContent: true };

/** JSON as editors accept it: with comments and trailing commas. */
export const readJson = rememberingLast((text): unknown => {
  const errors: Array<ParseError> = [];
  const value: unknown = parse(blankingBom(text), errors, LENIENT);
  if (errors[0]) throw new Error(`line ${text.slice(0, errors[0].offset).split("\n").length} is not JSON.`);
  return value;
});

/** Blanks what the objects and arrays beside `path` hold. A tree of it all takes thirty times the file's size. */
const alongPath = (text: string, path: Path) => {
  const kept: Array<string> = [];
  let [keptUpTo, isBlanking] = [0, false];
  const begin: NonNullable<JSONVisitor["onObjectBegin"]> = (offset, _length, _line, _column, pathOf) => {
    if (startsWith(path, pathOf())) return true;
    kept.push(text.slice(keptUpTo, offset + 1));
    [keptUpTo, isBlanking] = [offset + 1, true];
    return false;
  };
  const end = (offset: number) => {
    if (!isBlanking) return;
    kept.push(" ".repeat(offset - keptUpTo));
    [keptUpTo, isBlanking] = [offset, false];
  };
  visit(text, { onObjectBegin: begin, onArrayBegin: begin, onObjectEnd: end, onArrayEnd: end }, LENIENT);
  return kept.join("") + text.slice(keptUpTo);
};

const nodeAt = (text: string, path: Path) => {
  const root = parseTree(alongPath(blankingBom(text), path), [], LENIENT);
  return root && findNodeAtLocation(root, [...path]);
};

const spanOf = (node: Node): Span => [node.offset, node.offset + node.length];
const stepOf = (text: string) => /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";

const render = (text: string, value: unknown, depth: number) =>
  JSON.stringify(value, null, stepOf(text)).replaceAll("\n", `\n${stepOf(text).repeat(depth)}`);

/** A new member goes first: then no neighbour needs a comma, and no comment changes its line. */
const insertFirst = (text: string, container: Node, member: string, depth: number) => {
  const line = (level: number) => `\n${stepOf(text).repeat(level)}`;
  const after = container.children?.length ? "," : container.length === 2 ? line(depth - 1) : "";
  return spliceLines(text, [container.offset + 1, container.offset + 1], line(depth) + member + after);
};

/** Sets the value at `path`, making its parents. An index that its array lacks adds an item at the front. */
export const setJson = (text: string, path: Path, value: unknown): string => {
  if (isDeepStrictEqual(valueAt(readJson(text), path), value)) return text;
  const [key, parentPath] = [path.at(-1), path.slice(0, -1)];
  const node = nodeAt(text, path);
  if (node) return spliceLines(text, spanOf(node), render(text, value, path.length));
  if (key === undefined) {
    const gap = /(?:^\uFEFF?|\n)$/.test(text) ? "" : "\n";
    return spliceLines(text, [text.length, text.length], `${gap}${render(text, value, 0)}\n`);
  }

  const isItem = typeof key === "number";
  const parent = nodeAt(text, parentPath);
  if (!parent) return setJson(text, parentPath, isItem ? [value] : { [key]: value });
  if (parent.type !== (isItem ? "array" : "object"))
    throw new Error(`${parentPath.join(".") || "the top level"} is not ${isItem ? "an array" : "an object"}.`);
  const name = isItem ? "" : `${JSON.stringify(key)}: `;
  return insertFirst(text, parent, name + render(text, value, path.length), path.length);
};

const withoutCommaAfter = (text: string, at: number) => {
  const scanner = createScanner(text, true);
  scanner.setPosition(at);
  scanner.scan();
  const next = scanner.getTokenOffset();
  return text[next] === "," ? splice(text, [next, next + 1]) : undefined;
};

const removeMember = (text: string, member: Node, previous: Node | undefined) => {
  const [start, end] = spanOf(member);
  const rest = withoutCommaAfter(text, end);
  const head = text.slice(0, start).trimEnd();
  // The line break that ends a comment has to stay.
  const afterCode = /^[[{,]$/.test(head.at(-1) ?? "") && !head.slice(head.lastIndexOf("\n") + 1).includes("//");
  const endsLine = /^[ \t]*\r?\n/.test((rest ?? text).slice(end, end + 200));
  const removed = splice(rest ?? text, [afterCode || endsLine ? head.length : start, end]);
  return (rest === undefined && previous ? withoutCommaAfter(removed, spanOf(previous)[1]) : undefined) ?? removed;
};

/** Takes out the value at `path`, and each parent that this leaves empty. */
export const removeJson = (text: string, path: Path): string => {
  readJson(text);
  const node = nodeAt(text, path);
  if (!node) return text;
  const member = node.parent?.type === "property" ? node.parent : node;
  if (!member.parent) return splice(text, spanOf(member)).trim() === "" ? "" : text;

  const siblings = member.parent.children ?? [];
  const rest = removeMember(text, member, siblings[siblings.indexOf(member) - 1]);
  const parent = nodeAt(rest, path.slice(0, -1));
  const isEmpty = parent && /^.\s*.$/.test(rest.slice(...spanOf(parent)));
  return isEmpty ? removeJson(rest, path.slice(0, -1)) : rest;
};
