// The constants that a function reads.
import { words } from "../text/words.ts";
import { type Placed, type Reference, referencesAt } from "./calls.ts";
import type { Document } from "./document.ts";
import { definitionMeant, type Project, settingsIn, settingsMeant } from "./meanings.ts";
import { type Definition, holds } from "./outline.ts";
import { linesOf } from "./quotes.ts";

/** A longer value is a table of data, whose commits are a history of their own. */
const MAX_LINES = 12;
const MAX_LOOKED_UP = 150;

/** A constant that an outline leaves out, as it does those of a class. Only its capital tells it from a field. */
export const innerConstant = (document: Document, name: string): Definition | undefined => {
  const [setting, rival] = /^_?\p{Lu}/u.test(name) ? settingsIn(document, name) : [];
  if (!setting || rival || setting.owner?.kind === "function") return undefined;
  const [line = 0, end = line] = [setting.lines[0], setting.lines.at(-1)];
  return { name, symbol: name, kind: "value", start: line, line, end, depth: 0, memberOf: undefined };
};

const placedBy = (document: Document, reference: Reference, project: Project): Placed | undefined => {
  const meant = definitionMeant(document, reference, project);
  if (meant) return meant;
  const [setting] = settingsMeant(document, reference, project);
  const definition = setting && innerConstant(setting.document, reference.name);
  return definition && { document: setting.document, definition };
};

/** The short values outside a function that it names. First come names with the `asked` words, then those in capitals. */
export const constantsRead = ({ document, definition }: Placed, project: Project, asked: ReadonlySet<string>) => {
  if (definition.kind !== "function") return [];
  const references = linesOf({ start: definition.line, end: definition.end }).flatMap((line) =>
    referencesAt(document, line),
  );
  const meant = [...Map.groupBy(references, ({ name, receiver }) => `${receiver} ${name}`).values()]
    .slice(0, MAX_LOOKED_UP)
    .flatMap(([first]) => (first && placedBy(document, first, project)) ?? [])
    .filter(({ definition: { kind, line, end } }) => kind === "value" && end - line < MAX_LINES)
    .filter((each) => each.document.path !== document.path || !holds(definition, each.definition.line));
  const byPlace = new Map(meant.map((each) => [`${each.document.path} ${each.definition.symbol}`, each]));
  const rankOf = ({ definition: { name } }: Placed) =>
    words(name).filter((word) => asked.has(word)).length + (name === name.toUpperCase() ? 0.5 : 0);
  return [...byPlace.values()].sort((a, b) => rankOf(b) - rankOf(a));
};
