import type { Role } from "../file-roles.ts";
import { type Postings, visitPostings, type Visitor } from "./postings.ts";
import type { Term } from "./terms.ts";

export interface IndexedFile {
  /** From the root, with forward slashes. */
  readonly path: string;
  readonly role: Role;
  /** How many terms its text has. */
  readonly length: number;
}

/** The files that a search ranks, by number. A number is unused when its file has changed or is out of scope. */
export interface Corpus<File extends IndexedFile = IndexedFile> {
  readonly files: ReadonlyArray<File | undefined>;
  readonly count: number;
  readonly meanLength: number;
  visit(term: Term, visitor: Visitor): void;
}

export const corpusOf = <File extends IndexedFile>(
  parts: ReadonlyArray<{ readonly postings: Postings; readonly files: ReadonlyArray<File | undefined> }>,
): Corpus<File> => {
  const files = parts.flatMap((part) => part.files);
  const live = files.filter((file) => file !== undefined);
  return {
    files,
    count: live.length,
    meanLength: live.reduce((sum, { length }) => sum + length, 1) / (live.length || 1),
    visit(term, visitor) {
      let base = 0;
      for (const part of parts) {
        visitPostings(part.postings, term, (file, field, count) => {
          if (part.files[file]) visitor(base + file, field, count);
        });
        base += part.files.length;
      }
    },
  };
};
