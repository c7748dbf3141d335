import { clip } from "../../reply/cut.ts";
import { jsonBytes } from "../../reply/passage.ts";
import type { Document } from "../outline/document.ts";
import type { Definition } from "../outline/outline.ts";
import type { Piece } from "./pieces.ts";

const MAX_NAME_BYTES = 60;
const VALUE_WEIGHT = 0.3;
/** What the best match adds: more than any definition has by its size. */
const MATCH_WEIGHT = 20;

const describe = ({ name, line, end }: Definition) =>
  `${clip(name, MAX_NAME_BYTES)} ${line}${end > line ? `-${end}` : ""}`;

/** Those that match first, then the outer and the long, each file in its turn. */
const byInterest = (documents: ReadonlyArray<Document>, best: ReadonlyArray<Piece>) => {
  const places = new Map(best.map(({ chunk }, place) => [chunk.owner, place] as const).reverse());
  const weightOf = (definition: Definition) => {
    const { kind, line, end, depth } = definition;
    const bySize = ((kind === "value" ? VALUE_WEIGHT : 1) * Math.log(2 + end - line)) / (1 + depth);
    return bySize + MATCH_WEIGHT / Math.sqrt(1 + (places.get(definition) ?? Infinity));
  };
  return documents
    .flatMap((document) =>
      document.outline
        .map((definition) => ({ definition, weight: weightOf(definition) }))
        .sort((a, b) => b.weight - a.weight)
        .map(({ definition, weight }, place) => ({ document, definition, weight: weight / Math.sqrt(1 + place) })),
    )
    .sort((a, b) => b.weight - a.weight);
};

/** One line a file, with as many of its definitions as fit in `room` bytes. */
export const outlineFacts = (documents: ReadonlyArray<Document>, best: ReadonlyArray<Piece>, room: number) => {
  const label = ({ path }: Document) => (documents.length > 1 ? `${path ?? "text"}: ` : "");
  const all = byInterest(documents, best);
  const kept = new Map<Document, Array<Definition>>();
  let omitted = all.length;
  for (const { document, definition } of all) {
    room -= jsonBytes(describe(definition)) + (kept.has(document) ? 0 : jsonBytes(label(document)));
    if (room < 0) break;
    kept.set(document, [...(kept.get(document) ?? []), definition]);
    omitted--;
  }
  const outline = Array.from(kept, ([document, some]) => {
    const inOrder = some.sort((a, b) => a.line - b.line);
    return label(document) + inOrder.map(describe).join(", ");
  });
  return { facts: { outline }, omitted: { definitions: omitted } };
};
