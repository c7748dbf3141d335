// The reply to `symbols`: each definition whole, then its uses.
import { Array as Arrays, Number as Numbers } from "effect";
import { entryBytes, inBrief, type Passage } from "../reply/passage.ts";
import type { Query, Selection } from "../reply/selection.ts";
import { writtenBytes, writtenBytesOfAll } from "../reply/writing.ts";
import { plural } from "../text/plural.ts";
import type { SymbolCounts } from "./code-facts.ts";
import type { Document } from "./document.ts";
import { eachLineOnce } from "./each-line-once.ts";
import type { Role } from "./file-roles.ts";
import { type Definition, holds, textOfLines } from "./outline.ts";
import { bytesOf, condense, linesIn, linesOf, quoteOf, wholeDefinition } from "./quotes.ts";
import { statementsIn } from "./statements.ts";
import { shareOut, surroundings, wholeWithin } from "./surroundings.ts";
import type { Site, Sought, usesIn } from "./symbols.ts";

export interface Defined {
  readonly document: Document;
  readonly definition: Definition;
  readonly role: Role;
}

export interface Using extends ReturnType<typeof usesIn> {
  readonly document: Document;
  readonly role: Role;
}

/** All that a search found of one symbol. */
export interface Found {
  readonly sought: Sought;
  /** The definitions that were asked for, the likeliest first. */
  readonly definitions: ReadonlyArray<Defined>;
  /** Those of the same name in another type, or in tests and copies. */
  readonly namesakes: ReadonlyArray<Defined>;
  /** Whether the definitions belong to the qualifier, if one was given. */
  readonly isExact: boolean;
  readonly users: ReadonlyArray<Using>;
  readonly inDocs: number;
  /** How often the name occurs past the limit on uses, and how many files that may have it were not even counted. */
  readonly beyond: number;
  readonly unread: number;
}

/** The share of the room that a type may take before it comes as its head and the signatures of its members. */
const TYPE_SHARE = 0.6;
/** Further definitions of a name come after its uses. */
const LEADING_DEFINITIONS = 3;
/** More uses in tests are only located, unless the task asks for tests. */
const MAX_QUOTED_TESTS = 3;
const MAX_NAMESAKES = 8;
const MAX_LISTED_LINES = 12;

const foldedType = (document: Document, type: Definition, bytes: number) => {
  const members = document.outline.filter((each) => each.depth === type.depth + 1 && holds(type, each.line));
  const statements = statementsIn(document, type);
  const folded = statements.filter(({ start }) => !members.some(({ line, end }) => line < start && start <= end));
  const signatures = members.flatMap(
    (member) =>
      statements.find(
        ({ start, end }) => end >= member.line && textOfLines(document, start, end).includes(member.name),
      ) ?? [],
  );
  const code = condense(document, wholeDefinition(type), Infinity, () => 0);
  return entryBytes(quoteOf(document, code)) <= bytes ? code : linesIn(document, [...folded, ...signatures]);
};

/** A definition whole. Its shorter form has no comments or, for a large type, no bodies. */
export const definitionPassage = ({ document, definition }: Omit<Defined, "role">, budget: number): Passage => {
  const { start, end, symbol, kind } = definition;
  const lines =
    kind === "type"
      ? foldedType(document, definition, budget * TYPE_SHARE)
      : condense(document, wholeDefinition(definition), Infinity, () => 0);
  const text = textOfLines(document, start, end);
  const brief = lines.length > 0 ? quoteOf(document, lines) : undefined;
  return { path: document.path, start, end, symbol, note: "definition", text, brief, score: 1, needed: true };
};

const usePassage = (document: Document, { owner, lines, guarded }: Site, name: string): Passage => ({
  path: document.path,
  symbol: owner?.symbol,
  ...quoteOf(document, guarded.length > 0 ? guarded : lines, name),
  score: 0.5,
  needed: true,
});

/** A use as its shortest passage. */
interface Use {
  readonly passage: Passage;
  readonly document: Document;
  readonly site: Site;
  readonly name: string;
  readonly isTest: boolean;
}

/** A use in a longer function comes with its block, however much room there is. */
const AROUND_USE_BYTES = 800;

/** A type that has the name in its head, as a subclass does, comes whole. Any other use comes with the code around it. */
const linesAround = ({ document, site: { owner, lines } }: Use, bytes: number) => {
  const [head] =
    owner?.kind === "type" ? statementsIn(document, { start: owner.line, end: lines[0] ?? 0 }).slice(-1) : [];
  const whole = owner && head && !head.parent ? wholeWithin({ document, definition: owner }, bytes) : undefined;
  return whole ?? surroundings(document, lines, Math.min(bytes, AROUND_USE_BYTES));
};

/** With less room than this to spare for each use, the uses stay as they are. */
const MIN_SPARE_BYTES = 100;
/** Headings and gaps are only estimated, so this share of the spare room is planned. */
const PLANNED_SHARE = 0.9;

/** Spends `spare` bytes on the code around each use outside tests. A use that another's quote holds has no passage. */
const widenedUses = (definitions: ReadonlyArray<Defined>, allUses: ReadonlyArray<Use>, spare: number) => {
  const uses = allUses.filter(({ isTest }) => !isTest);
  const wider = new Map<Passage, Passage | undefined>();
  if (spare < MIN_SPARE_BYTES * Math.max(1, uses.length)) return wider;

  const shown = new Set<string>();
  /** False if all the lines are in the reply already. */
  const show = ({ path }: Document, lines: ReadonlyArray<number>) => {
    const before = shown.size;
    for (const line of lines) shown.add(`${path} ${line}`);
    return shown.size > before;
  };
  for (const { document, definition } of definitions) show(document, linesOf(definition));
  const growth = ({ document, site }: Use, lines: ReadonlyArray<number>) =>
    bytesOf(document, lines) - bytesOf(document, site.guarded);
  const outside = uses.filter(({ document, site }) => !shown.has(`${document.path} ${site.lines[0]}`));
  const around = shareOut(outside, spare * PLANNED_SHARE, (use, share) => {
    const lines = linesAround(use, share + bytesOf(use.document, use.site.guarded));
    return { lines, cost: growth(use, lines) };
  });
  for (const use of outside) {
    const { passage, document, name } = use;
    const lines = around.get(use) ?? [];
    const brief = { text: passage.text, lines: passage.lines };
    if (!show(document, lines)) wider.set(passage, undefined);
    else if (growth(use, lines) > 0) wider.set(passage, { ...passage, ...quoteOf(document, lines, name), brief });
  }
  return wider;
};

const listed = (lines: ReadonlyArray<number>) =>
  `line${lines.length > 1 ? "s" : ""} ${lines.slice(0, MAX_LISTED_LINES).join(", ")}${lines.length > MAX_LISTED_LINES ? ` and ${lines.length - MAX_LISTED_LINES} more` : ""}`;

const usedLines = ({ sites }: Using) => sites.flatMap(({ lines }) => lines);

const countsOf = ({ sought, definitions, users }: Found): SymbolCounts => {
  const count = (inTests: boolean) =>
    Numbers.sumAll(
      users
        .filter(({ role }) => (role === "test") === inTests && (role !== "generated" || definitions[0]?.role === role))
        .map((each) => usedLines(each).length),
    );
  return { name: sought.written, definitions: definitions.length, uses: count(false), test_uses: count(true) };
};

const isAbsent = ({ definitions, namesakes, users, beyond }: Found) =>
  definitions.length + namesakes.length + beyond === 0 &&
  users.every(({ sites, imports }) => sites.length + imports.length === 0);

const summaryOf = (found: Found) => {
  const { name, definitions, uses, test_uses: inTests } = countsOf(found);
  if (isAbsent(found)) return `no code has the name ${name}`;
  const more = found.beyond + found.unread > 0 ? "at least " : "";
  const defined = definitions === 0 ? "no definition found" : plural(definitions, "definition");
  return `${name}: ${defined}, ${more}${plural(uses, "use")}${inTests > 0 ? ` and ${inTests} in tests` : ""}`;
};

const notesOf = ({
  sought: { name, written, qualifier },
  definitions,
  namesakes,
  isExact,
  users,
  inDocs,
  beyond,
  unread,
}: Found) => {
  const all = definitions.length + namesakes.length;
  const inProse = inDocs + Numbers.sumAll(users.map(({ inComments }) => inComments));
  const ofOtherTypes = Numbers.sumAll(users.map((each) => each.ofOtherTypes));
  return [
    ofOtherTypes > 0 && `Left out: ${plural(ofOtherTypes, "use")} of another type's ${name}, written as Type::${name}.`,
    name.length < 2 && `A name of one character, as in "${written}", is not indexed. Use grep for it.`,
    all > 0 && !isExact && `No ${name} is defined in ${qualifier} itself. It may inherit one of these.`,
    all > 1 && `${name} has ${all} definitions, and a use may belong to any of them.`,
    beyond > 0 && `${name} occurs ${plural(beyond, "more time")}. Pass a scope, or call expand.`,
    unread > 0 && `${plural(unread, "more file")} may have ${name}. Pass a scope.`,
    inProse > 0 && all === 0 && `Comments and documents have ${name} ${plural(inProse, "time")}.`,
  ].filter((note) => note !== false);
};

/** The definitions to quote and those to name. Of very many, those in the files of the call's other symbols are meant. */
const definitionsBeside = ({ definitions }: Found, others: ReadonlyArray<Found>) => {
  if (others.length === 0 || definitions.length <= MAX_NAMESAKES) return [definitions, []] as const;
  const homes = new Set(others.flatMap((other) => other.definitions.map(({ document }) => document.path)));
  const isFar = ({ document }: Defined) => Number(!homes.has(document.path));
  return Arrays.splitAt(
    definitions.toSorted((a, b) => isFar(a) - isFar(b)),
    LEADING_DEFINITIONS,
  );
};

/** The passages of one symbol, in the groups that a reply shows one after another. */
const passagesOf = (found: Found, others: ReadonlyArray<Found>, budget: number, wantsTests: boolean) => {
  const { sought, namesakes, users } = found;
  const [definitions, unquoted] = definitionsBeside(found, others);
  const quoted = definitions.map((each) => definitionPassage(each, budget));
  const isQuoted = (document: Document, { lines }: Site) =>
    definitions.some(
      ({ document: { path }, definition }) =>
        path === document.path && definition.kind === "function" && lines.every((line) => holds(definition, line)),
    );
  const home = definitions[0]?.role ?? "source";
  const inTests = users.flatMap((each) => (each.role === "test" ? usedLines(each) : []));
  const foldsTests = !wantsTests && inTests.length > MAX_QUOTED_TESTS;
  const isAside = ({ role }: Using) =>
    role !== home && (role === "test" ? foldsTests : role === "generated" || role === "vendored" || role === "stub");
  const isFolded = (each: Using) =>
    isAside(each) && (definitions.length > 0 || users.some((other) => !isAside(other) && other.sites.length > 0));
  const located = ({ document: { path } }: Using, note: string) => ({ path, note, text: "", score: 0.1 });
  const { name } = sought;
  const sites = users
    .filter((each) => !isFolded(each))
    .flatMap(({ document, role, sites }) =>
      sites
        .filter((site) => !isQuoted(document, site))
        .map((site): Use => {
          const isTest = role === "test" && !wantsTests;
          return { passage: usePassage(document, site, name), document, site, name, isTest };
        }),
    );
  return {
    sites,
    first: quoted.slice(0, LEADING_DEFINITIONS),
    uses: [...sites.map(({ passage }) => passage), ...quoted.slice(LEADING_DEFINITIONS)],
    places: [
      ...[...unquoted, ...namesakes.slice(0, MAX_NAMESAKES)].map(
        ({ document: { path }, definition: { start, end, symbol } }) => {
          return { path, start, end, symbol, note: "same name", text: "", score: 0.1 };
        },
      ),
      ...users.flatMap((each) => {
        const lines = usedLines(each);
        if (lines.length > 0)
          return isFolded(each) ? [located(each, `${each.role} use of ${sought.name}: ${listed(lines)}`)] : [];
        return each.imports.length > 0 ? [located(each, `only imports ${sought.name}: ${listed(each.imports)}`)] : [];
      }),
    ],
  };
};

const distinct = (passages: ReadonlyArray<Passage>) => [
  ...new Map(passages.map((each) => [`${each.path} ${each.start} ${each.note} ${each.text}`, each])).values(),
];

const briefIfOver = (passage: Passage, bytes: number, format: NonNullable<Query["format"]>) =>
  passage.brief && writtenBytes(format, passage) > bytes ? inBrief(passage) : passage;

/** `wantsTests` quotes the uses in tests, however many they are. */
export const symbolSelection = (
  all: ReadonlyArray<Found>,
  { budget, format = "json" }: Query,
  wantsTests: boolean,
): Selection => {
  const groups = all.map((found) =>
    passagesOf(
      found,
      all.filter((other) => other !== found),
      budget / all.length,
      wantsTests,
    ),
  );
  const inOrder = (["first", "uses", "places"] as const).flatMap((name) =>
    groups.flatMap((group): ReadonlyArray<Passage> => group[name]),
  );
  // One statement may use two of the symbols.
  const bytesIn = (some: ReadonlyArray<Passage>) => writtenBytesOfAll(format, eachLineOnce(some));
  const whole = distinct(inOrder);
  // A definition that cannot come whole leaves its room to the uses.
  const least = bytesIn(whole) <= budget ? whole : whole.map((each) => briefIfOver(each, budget * TYPE_SHARE, format));
  const kept = new Set(least);
  const wider = widenedUses(
    all.flatMap(({ definitions }) => definitions),
    groups.flatMap(({ sites }) => sites).filter(({ passage }) => kept.has(passage)),
    budget - bytesIn(least),
  );
  const widened = least.flatMap((each) => (wider.has(each) ? (wider.get(each) ?? []) : each));
  const passages = [...eachLineOnce(widened.filter(({ text }) => text)), ...widened.filter(({ text }) => !text)];
  const isWhole = all.every(({ beyond, unread }) => beyond + unread === 0);
  const documents = new Set(all.flatMap(({ users }) => users.map(({ document }) => document)));
  return {
    headline: `${all.every(isAbsent) ? "nothing found: " : isWhole ? "" : "partial: "}${all.map(summaryOf).join("; ")}`,
    whenComplete: all.every(isAbsent) ? undefined : "Uses are matched by name",
    passages,
    total: passages.length + Numbers.sumAll(all.map(({ beyond }) => beyond)),
    inputBytes: Numbers.sumAll(Array.from(documents, ({ text }) => text.length)),
    notes: all.flatMap(notesOf),
    facts: { symbols: all.map(countsOf) },
    layout: { quoted: 1, located: passages.length, inSequence: true },
  };
};
