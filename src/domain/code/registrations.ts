// The implementations that one call may reach, and the place that lists them in their order.
import { ownerName } from "./calls.ts";
import type { Hop } from "./chain.ts";
import type { Document } from "./document.ts";
import type { Definition } from "./outline.ts";
import { codeLine } from "./statements.ts";
import { offsetsOf, usesIn } from "./symbols.ts";

export interface Registration {
  readonly document: Document;
  readonly owner: Definition | undefined;
  readonly lines: ReadonlyArray<number>;
  /** In the order in which their types are named there. */
  readonly hops: ReadonlyArray<Hop>;
}

/** The hops of a chain that are methods of different types, and that one call in it may reach. */
export const alternativesIn = (chain: ReadonlyArray<Hop>) =>
  chain.flatMap((caller) => {
    const callees = [...caller.callees].filter(([hop]) => chain.includes(hop) && ownerName(hop.definition));
    return [...Map.groupBy(callees, ([{ definition }, { lines }]) => `${definition.name} ${lines[0]}`).values()]
      .map((own) => new Map(own.map(([hop]) => [ownerName(hop.definition) ?? "", hop])))
      .filter(({ size }) => size > 1)
      .map((byType) => ({ caller, byType }));
  });

const MAX_USES = 20;
/** Names that lie further apart, on average, are no list. */
const MAX_LINES_AN_ENTRY = 4;

/** The definition in these files that lists most of some types, if it has two of them or more. */
export const registrationOf = (
  documents: ReadonlyArray<Document>,
  byType: ReadonlyMap<string, Hop>,
): Registration | undefined =>
  documents
    .flatMap((document) => {
      const entries = [...byType].flatMap(([type, hop]) =>
        usesIn(document, type, MAX_USES).sites.flatMap(({ owner, lines: [line = 1] }) =>
          offsetsOf(codeLine(document, line), type).map((column) => ({ hop, owner, line, column })),
        ),
      );
      const inOrder = entries.sort((a, b) => a.line - b.line || a.column - b.column);
      return Array.from(
        Map.groupBy(inOrder, ({ owner }) => owner),
        ([owner, own]) => ({
          document,
          owner,
          lines: [...new Set(own.map(({ line }) => line))],
          hops: [...new Set(own.map(({ hop }) => hop))],
        }),
      );
    })
    .filter(
      ({ hops, lines }) => hops.length > 1 && (lines.at(-1) ?? 0) - (lines[0] ?? 0) <= hops.length * MAX_LINES_AN_ENTRY,
    )
    .sort((a, b) => b.hops.length - a.hops.length)[0];
