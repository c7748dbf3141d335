// What a JSON reply says of a search of code, beside its evidence.

export interface Searched {
  readonly scope: string | undefined;
  readonly files: number;
  /** Files that are binary, minified, unreadable or beyond a limit. */
  readonly skipped: number | undefined;
}

export interface SymbolCounts {
  readonly name: string;
  readonly definitions: number;
  /** Lines of code that have the name, apart from its imports. */
  readonly uses: number;
  readonly test_uses: number;
}
