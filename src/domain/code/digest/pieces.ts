import { TOKEN } from "../../text/words.ts";
import { roleOf } from "../file-roles.ts";
import type { Chunk } from "../outline/chunks.ts";
import type { Document } from "../outline/document.ts";
import { type Definition, textOfLines } from "../outline/outline.ts";

/** A chunk of one of several files. */
export interface Piece {
  readonly document: Document;
  readonly chunk: Chunk;
  readonly note?: string;
}

export const MAX_CALLEES = 3;
const MAX_NAMED_LINES = 80;

/** What counts less in an overview: a later part of a definition or a value, a private name, a file that is no source. */
const MINOR_CHUNK = 0.4;
const PRIVATE_NAME = 0.6;
const MINOR_FILE = 0.4;

const importanceOf = ({ start, end, owner }: Chunk) => {
  const isHead = owner && start <= owner.line && owner.kind !== "value";
  const isPrivate = owner && /^[_#](?!_)/.test(owner.name);
  return Math.log(2 + end - start) * (isHead ? 1 : MINOR_CHUNK) * (isPrivate ? PRIVATE_NAME : 1);
};

/** With no task to go by: how the README starts, then long public functions of source files, each file in its turn. */
export const byImportance = (documents: ReadonlyArray<Document>): ReadonlyArray<Piece> => {
  const readme = documents.find(({ path = "" }) => /^readme[^/]*$/i.test(path));
  return documents
    .flatMap((document) => {
      const role = document.path === undefined || roleOf(document.path) === "source" ? 1 : MINOR_FILE;
      const weightOf = (chunk: Chunk) => (chunk === readme?.chunks[0] ? Infinity : role * importanceOf(chunk));
      return document.chunks
        .map((chunk) => ({ document, chunk, weight: weightOf(chunk) }))
        .sort((a, b) => b.weight - a.weight)
        .map(({ chunk, weight }, place) => ({ document, chunk, weight: weight / (1 + place) }));
    })
    .sort((a, b) => b.weight - a.weight);
};

const namesIn = (text: string) => {
  const tokens = [...text.matchAll(TOKEN)];
  const calls = tokens.filter(({ 0: name, index }) => text[index + name.length] === "(");
  return { named: new Set(tokens.map(([name]) => name)), called: new Set(calls.map(([name]) => name)) };
};

/** The functions, types and constants that a piece uses, from its own file if that has them. */
export const calleesOf = ({ document, chunk }: Piece, documents: ReadonlyArray<Document>): ReadonlyArray<Piece> => {
  const { named, called } = namesIn(textOfLines(document, chunk.start, chunk.end));
  // The first lines of a large class that is merely named explain nothing.
  const isUsed = ({ name, kind, end }: Definition, head: Chunk) =>
    called.has(name)
      ? kind === "function" || /^\p{Lu}/u.test(name)
      : kind !== "function" && named.has(name) && /^\p{Lu}/u.test(name) && end - head.start < MAX_NAMED_LINES;
  const note = `used by ${chunk.owner?.name ?? "the first passage"}`;
  const found = new Map<string, Piece>();
  for (const other of new Set([document, ...documents])) {
    for (const head of other.chunks) {
      const { owner } = head;
      if (!owner || owner.line < head.start || found.has(owner.name) || owner.name === chunk.owner?.name) continue;
      const isAround = other === document && owner.start <= chunk.start && chunk.end <= owner.end;
      if (!isAround && isUsed(owner, head)) found.set(owner.name, { document: other, chunk: head, note });
    }
  }
  const isFunction = ({ chunk: { owner } }: Piece) => Number(owner?.kind === "function");
  return [...found.values()].sort((a, b) => isFunction(b) - isFunction(a)).slice(0, MAX_CALLEES);
};
