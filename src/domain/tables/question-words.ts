// The English that is turned into SQL with no model.
import { partsOf, stem, TOKEN } from "../text/words.ts";

export const stemsOf = (text: string) => (text.match(TOKEN) ?? []).flatMap(partsOf).map(stem);

export type Operator = "=" | "!=" | ">" | ">=" | "<" | "<=" | "contains";

/** A word or phrase that means the same whatever the table. */
export type Keyword =
  | { readonly kind: "function"; readonly fn: "sum" | "mean" | "median" }
  /** "Most" and "top" speak of an amount that adds up; "highest" may speak of one value. */
  | { readonly kind: "rank"; readonly fn: "min" | "max"; readonly adds: boolean }
  | { readonly kind: "compare"; readonly op: Operator }
  /** `literal`: the rows themselves, as against things such as orders, of which one row may stand for many. */
  | { readonly kind: "rows" | "count"; readonly literal: boolean }
  /** `divides`: "per day" may also ask for one figure, divided by the days. */
  | { readonly kind: "by"; readonly divides?: true }
  | { readonly kind: "distinct" | "not" | "empty" | "list" };

const KEYWORDS: ReadonlyArray<readonly [phrases: string, meaning: Keyword]> = [
  ["total, sum, sum up, add up, how much, combined", { kind: "function", fn: "sum" }],
  ["average, avg, mean", { kind: "function", fn: "mean" }],
  ["median", { kind: "function", fn: "median" }],
  ["how many, number of", { kind: "count", literal: false }],
  ["count, how often", { kind: "count", literal: true }],
  ["distinct, unique, different", { kind: "distinct" }],
  ["most, top", { kind: "rank", fn: "max", adds: true }],
  ["least, fewest, bottom", { kind: "rank", fn: "min", adds: true }],
  ["highest, largest, biggest, greatest, longest, maximum, max, peak", { kind: "rank", fn: "max", adds: false }],
  ["lowest, smallest, shortest, minimum, min", { kind: "rank", fn: "min", adds: false }],
  [">, over, above, exceeding, exceed, exceeds, exceeded, after", { kind: "compare", op: ">" }],
  ["more than, greater than, higher than, larger than, longer than, later than", { kind: "compare", op: ">" }],
  ["<, under, below, before", { kind: "compare", op: "<" }],
  ["less than, fewer than, lower than, smaller than, shorter than, earlier than", { kind: "compare", op: "<" }],
  [">=, at least, since, no less than", { kind: "compare", op: ">=" }],
  ["<=, at most, up to, no more than", { kind: "compare", op: "<=" }],
  ["=, ==, equal to, equals, exactly", { kind: "compare", op: "=" }],
  ["contain, contains, containing, mention, mentions, mentioning", { kind: "compare", op: "contains" }],
  ["!=, not, no, non, without, except, excluding, outside, other than", { kind: "not" }],
  ["empty, missing, blank", { kind: "empty" }],
  ["by, each, every, grouped by, group by, broken down by", { kind: "by" }],
  ["per", { kind: "by", divides: true }],
  ["list, show, find, which", { kind: "list" }],
  ["row, rows, record, records, entry, entries, lines", { kind: "rows", literal: true }],
  ["often, common, frequent, frequently, breakdown, distribution", { kind: "rows", literal: false }],
];

export const keywords = new Map(
  KEYWORDS.flatMap(([phrases, meaning]) => phrases.split(", ").map((phrase) => [phrase, meaning] as const)),
);

const setOf = (words: string) => new Set(words.split(/\s+/));

/** Words that change no plan: grammar, and verbs that only tie a row to its values. */
export const LINKS =
  setOf(`a an the all any of in on at for from to with during onward onwards between and or as vs versus across
  what who when where whose that there it its their this s is are was were be been do does did have has had having
  i me my we our you can please tell give get got calculate compute compare overall ever value values named called
  table data dataset file sheet
  appear appears bought came come comes cause caused earn earned earns generated happen happened live lives located made
  occur occurs occurred placed reach reached received recorded reported saw sold spent work works`);

/** Kinds of thing that tables have a row for. Any other noun may be a condition, as "complaints" among orders. */
export const RECORD_NOUNS = setOf(`order transaction purchase payment invoice booking trip ticket event incident request
  observation measurement sample response person people employee customer user student patient`);

/** Turns of phrase, and how to say them in the grammar's own words. */
export const SPELLED_OUT: ReadonlyArray<readonly [RegExp, string]> = [
  [/(?<!\S)\S+\.(?:csv|tsv|jsonl|ndjson|xlsx)(?:\.gz)?\b/gi, ""],
  // A ranking gives its figure anyway.
  [/ and how (?:many|much)\W*$/i, ""],
  [/\bfrom (?=\S+(?: \S+)? on(?:wards?)?\W*$)/i, "since "],
  [/\bas of\b/gi, "until"],
  [/n['’]t\b/gi, " not"],
  [/\b(year|month)ly\b/gi, "by $1"],
  [/\bdaily\b/gi, "by day"],
  [/\b(average|avg|mean|median|highest|lowest|max(?:imum)?|min(?:imum)?|peak) by (?=day|month|year)/gi, "$1 per "],
  [/\b(?:cheapest|least expensive)\b/gi, "lowest price"],
  [/\bmost expensive\b/gi, "highest price"],
  [/^when (?:was|is|were) (.+) (highest|lowest)\W*$/i, "which row has the $2 $1"],
  [/\b(?:returned|responded with) (?=[1-5](?:\d\d|xx)\b)/gi, "with status "],
  [/\b(?:status )?(?<digit>[1-5])xx\b(?: errors?\b)?/gi, "status between $<digit>00 and $<digit>99"],
  [/(?<=\d)ms\b/g, " ms"],
  // Alone, "s" would be passed over like that of "Ann's".
  [/(?<=\d) s\b/g, " seconds"],
  [/\bolder than\b/gi, "age over"],
  [/\byounger than\b/gi, "age under"],
  [/\bnegative\b/gi, "under 0"],
  [/\bpositive\b/gi, "over 0"],
  [/\bzero\b/gi, "exactly 0"],
  [/(?<!\S)(\S+) or (?:more|higher|greater|above|later)\b(?! than)/gi, "at least $1"],
  [/(?<!\S)(\S+) or (?:less|fewer|lower|below|earlier)\b(?! than)/gi, "at most $1"],
  [/(?<=\d)(?:k| thousand)\b/gi, "e3"],
  [/(?<=\d) million\b/gi, "e6"],
  [/(?<=\d) billion\b/gi, "e9"],
];

export const MONEY = /price|cost|amount|revenue|sales|spend|income|total|fare|fee|charge|salar|wage|earning|\bpay\b/i;
export const QUANTITY = /qty|quantit|units|items|pieces|hours|shares/i;
/** A column that says how many things each row stands for. */
export const TALLY = /^(?:n|freq|frequency|number|tally)$|(?:^|[ _])count$/i;
/** Names of figures that are usually added up, unlike a price or a temperature. */
export const ADDS_UP = /amount|revenue|spend|total|cost|profit|qty|quantit|volume|count|[a-z]{2}[^_s]s$/i;
/** The name of a figure that stands at a moment, so that its values over time do not add up. */
export const STANDING = /balance/i;
/** Names of figures whose sum means nothing. */
export const NEVER_ADDS_UP = /^unit[ _]?(?:price|cost)$|(?:^|[ _])(?:per|avg|average|mean|median)[ _]|[ _]pct$/i;
/** A value that stands for all the others, so that a sum over its column counts everything twice. */
export const ROLL_UP = /^(?:[Aa]ll(?: [a-z].*)?|(?:[Gg]rand )?[Tt]otal|TOTAL|World|[Oo]verall)$/;

/** Words that take every row to answer, though only a model knows by which column. */
export const SUPERLATIVE = /\b(?:(?:old|young|furth|farth|fast|slow|heavi|hott|cold|earli|lat|new|b)est|worst)\b/i;
/** Signs of another language: letters beyond English's, or its commonest words. */
export const FOREIGN =
  /(?![a-z])\p{L}|\b(?:der|die|das|wie|welche\w?|pro|nach|de|du|la|le|les|par|quel\w*|combien|el|los|por|qu[ae]nt\w+|di|het|hoeveel|ile)\b/iu;
/** Hardly a question in English lacks them all. */
export const ENGLISH = /\b(?:the|what|which|who|when|where|how|did|is|are|of|by|with|for|and)\b/i;
/** Such a question wants rows explained, whatever other words it has. */
export const WANTS_PROSE = /\b(?:why|explain|describe|summari[sz]e)\b|\bmean\W*$/i;
