// Rust keeps a file's tests in that file, so its path does not tell them from its source.
import { Function as Fn } from "effect";
import { type Document, documentOf, type SourceText } from "./document.ts";
import { holds } from "./outline.ts";
import { lineAt } from "./symbols.ts";

/** A module or a function that is marked as a test, up to the brace that closes it at the margin. */
const TESTS =
  /^#\[(?:cfg\(test\)|(?:\w+::)?test)\]\r?\n(?:#\[.*\r?\n){0,5}(?:[\w()]+ ){0,2}(?:mod|fn) .*\{\r?\n(?:(?!\}).*\r?\n)*\}/gm;

const isRust = (path = "") => path.endsWith(".rs");

/** A file's text with empty lines in place of its tests. */
export const textWithoutTests = ({ path, text }: SourceText) =>
  isRust(path) ? text.replace(TESTS, (tests) => tests.replace(/[^\n]+/g, "")) : text;

const stripped = Fn.memoize((document: Document) => documentOf(document.path, textWithoutTests(document)));

export const withoutTests = (document: Document) => (isRust(document.path) ? stripped(document) : document);

/** Tells which lines of a file belong to its own tests. */
export const inlineTestsOf = (document: Document) => {
  const spans = Array.from(isRust(document.path) ? document.text.matchAll(TESTS) : [], ({ 0: all, index }) => ({
    start: lineAt(document, index),
    end: lineAt(document, index + all.length - 1),
  }));
  return (line = 0) => spans.some((span) => holds(span, line));
};
