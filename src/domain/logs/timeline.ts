// What happened in a service's logs: a line for each pattern and each rare line, in the order of time, and then the steady ones.
import type { Passage } from "../reply/passage.ts";
import type { Query, Selection } from "../reply/selection.ts";
import { inverseFrequency } from "../text/bm25.ts";
import { matcherOf } from "../text/matcher.ts";
import { plural } from "../text/plural.ts";
import { DAY_MS } from "../time.ts";
import { failedRequests } from "./failed-requests.ts";
import { classify, kindsOf } from "./line-grammar.ts";
import { type Activities, RARE, type Sample, together } from "./log-activity.ts";
import { onOneCalendar } from "./log-calendar.ts";
import { type Episode, episodesOf, hasChanged, type Span, spanOf } from "./log-episodes.ts";
import { type Mention, subjectOf } from "./log-search.ts";
import { clockText, isYearless, NO_YEAR } from "./log-time.ts";

/** What a line is worth before its gravity: of a pattern that changed, a rare one, a steady one, a further variant. */
const WORTH = { changed: 2.5, rare: 1.5, steady: 0.6, variant: 0.12, mention: 12 };
/** What a rare line gains just before the main change, as its cause, and at that change's end, as its cure. */
const GAIN = { before: 6, atEnd: 3, question: 3 };
const NEAR = { leastMs: 300_000, share: 0.02 };
const VARIANTS_SHOWN = 3;
const STEADY_SHOWN = 6;
const BURSTS_EXPLAINED = 8;
/** A line with this share of the question's words may be its answer. */
const ANSWERS = 0.6;
const THINNING = 0.15;
const NEEDED = 5;
const GRAVE = kindsOf("crash", "error", "logged");
const DOUBTFUL = kindsOf("trouble", "warning");

const gravityOf = ({ variants, activity }: Episode) => {
  const level = variants[0]?.level;
  if (level) return { trace: 0.5, debug: 0.5, info: 1, warn: 2, error: 3, fatal: 4 }[level];
  const kind = classify(activity.samples[0]?.texts[0] ?? "");
  return GRAVE.has(kind) ? 3 : DOUBTFUL.has(kind) ? 2 : 1;
};

/** A time with as much of its date as the log gave. */
const dated = (clock: number) =>
  clockText(clock).slice(clock < Date.UTC(NO_YEAR, 0) ? 11 : isYearless(clock) ? 5 : 0, 19);

const spanText = ({ first, last }: Span, offset: number, withDate: boolean) => {
  const isOneDay = Math.floor((first + offset) / DAY_MS) === Math.floor((last + offset) / DAY_MS);
  const [from, to] = [dated(first + offset), dated(last + offset)];
  return `${withDate ? from : from.slice(-8)} to ${isOneDay ? to.slice(-8) : to}`;
};

const noteOf = ({ variants, activity, course }: Episode, whole: Span, paths: ReadonlyArray<string | undefined>) => {
  const offset = activity.samples[0]?.offset ?? 0;
  const isLong = Math.floor((whole.first + offset) / DAY_MS) !== Math.floor((whole.last + offset) / DAY_MS);
  const during = (span: Span) => spanText(span, offset, isLong);
  const { began, ended, surge, pause } = course;
  const byFile = [...Map.groupBy(variants, ({ file }) => file)];
  const wordings = new Set(variants.map(({ words }) => words.join(" "))).size;
  const shares = byFile.map(([file, own]) => `${own.reduce((sum, { data }) => sum + data.count, 0)} in ${paths[file]}`);
  const change = activity.count > RARE && (began && ended ? "only" : began ? "began" : ended && "ended");
  return [
    change
      ? `${change}: ${during(course)}`
      : activity.count > RARE && !hasChanged(course)
        ? `steady: ${during(course)}`
        : during(course),
    surge && `surge of ${surge.count} from ${during(surge)}`,
    pause && `none from ${during(pause)}`,
    wordings > 1 && `${wordings} wordings`,
    byFile.length > 1 && (byFile.length <= 3 ? shares.join(", ") : `in ${byFile.length} logs`),
  ]
    .filter(Boolean)
    .join("; ");
};

interface Item {
  readonly sample: Sample;
  readonly worth: number;
  readonly count?: number | undefined;
  readonly note?: string | undefined;
  /** It is worth showing only if it has a word of the question. */
  readonly isAside?: boolean;
  readonly isRare?: boolean;
  /** Its pattern is there all the time. */
  readonly isSteady?: boolean;
}

/** The change that a question about trouble is most likely about. */
const mainChange = (episodes: ReadonlyArray<Episode>) => {
  const weightOf = (episode: Episode) => gravityOf(episode) ** 2 * Math.log(episode.activity.count);
  const [main] = episodes
    .filter(({ activity, course }) => activity.count > RARE && hasChanged(course))
    .sort((a, b) => weightOf(b) - weightOf(a));
  if (!main) return undefined;
  const { surge, pause, began, last } = main.course;
  return surge ?? pause ?? (began ? main.course : { first: last, last });
};

const itemsOf = (families: ReadonlyArray<ReadonlyArray<Episode>>, whole: Span, noted: (episode: Episode) => string) => {
  const main = mainChange(families.flat());
  const reach = Math.max(NEAR.leastMs, NEAR.share * (whole.last - whole.first));
  const nearness = (at: number) => {
    if (!main) return 1;
    const before = at <= main.first ? reach / (reach + main.first - at) : Math.exp(((main.first - at) * 10) / reach);
    return 1 + GAIN.before * before + GAIN.atEnd * Math.exp((-2 * Math.abs(at - main.last)) / reach);
  };
  return families.flatMap((episodes) => {
    const rareInFamily = episodes.reduce((sum, { activity: { count } }) => sum + (count <= RARE ? count : 0), 0);
    return episodes.flatMap((episode): ReadonlyArray<Item> => {
      const { variants, activity, course } = episode;
      const { count, samples } = activity;
      const gravity = gravityOf(episode);
      const counted = count > 1 ? { count, note: noted(episode) } : {};
      const rare = (sample: Sample, alike: number) => ({
        sample,
        worth: (WORTH.rare * Math.sqrt(gravity) * nearness(sample.at)) / Math.sqrt(alike),
        isRare: true,
      });
      if (count <= RARE)
        return samples.map((sample, at) => ({
          ...rare(sample, rareInFamily),
          ...(at === 0 && count > 1 ? counted : { note: count > 1 ? `${at + 1} of ${count}` : "once" }),
        }));
      const isSteady = !hasChanged(course);
      const worth = gravity * (isSteady ? WORTH.steady : WORTH.changed * Math.log10(count));
      const wordings = [...Map.groupBy(variants, ({ words }) => words.join(" ")).values()];
      const others = wordings
        .map((alike) => together(alike.map(({ data }) => data)))
        .sort((a, b) => a.count - b.count)
        .flatMap(({ count: own, samples: [sample] }, at) => {
          if (!sample || sample === samples[0]) return [];
          const isAside = at >= VARIANTS_SHOWN || isSteady;
          return [
            { sample, worth: worth * WORTH.variant, note: `one wording, ${own} of the ${count}`, isAside, isSteady },
          ];
        });
      return [...samples.slice(0, 1).map((sample) => ({ sample, worth, isSteady, ...counted })), ...others];
    });
  });
};

/** Trouble brings many rare lines at once. Each further one counts for less, so that the patterns keep their room. */
const withRareThinned = (items: ReadonlyArray<Item>) => {
  let earlier = 0;
  return items
    .toSorted((a, b) => b.worth - a.worth)
    .map((item) => (item.isRare ? { ...item, worth: item.worth / (1 + THINNING * earlier++) } : item));
};

const ofMention = ({ samples, count }: Mention, few: number): ReadonlyArray<Item> =>
  count === samples.length
    ? samples.map((sample) => ({ sample, worth: WORTH.mention / Math.sqrt(Math.max(count, few)), note: "match" }))
    : samples.slice(0, 1).map((sample) => ({
        sample,
        worth: WORTH.rare,
        note: `first of ${count} lines with the same words of the question`,
      }));

/** How much of the question each item has, from 0 to 1. A word counts for less the more items have it. */
const coverageOf = (items: ReadonlyArray<Item>, query: Query) => {
  const { hits, weights } = matcherOf(subjectOf(query));
  const found = items.map(({ sample }) => new Set(hits(sample.texts.join("\n")).map(({ key }) => key)));
  const rarity = weights.map(
    (weight, key) => weight * inverseFrequency(Math.max(1, found.filter((keys) => keys.has(key)).length), items.length),
  );
  const all = rarity.reduce((sum, each) => sum + each, Number.EPSILON);
  return found.map((keys) => [...keys].reduce((sum, key) => sum + (rarity[key] ?? 0), 0) / all);
};

const headlineOf = ({ files }: Activities, episodes: ReadonlyArray<Episode>, whole: Span) => {
  const lines = plural(
    files.reduce((sum, file) => sum + file.lines, 0),
    "line",
  );
  const common = episodes.filter(({ activity }) => activity.count > RARE);
  const changed = common.filter(({ course }) => hasChanged(course)).length;
  const logs = files.length > 1 ? ` of ${files.length} logs` : "";
  const span = spanText(whole, episodes[0]?.activity.samples[0]?.offset ?? 0, true);
  const kinds = [
    changed > 0 ? `${changed} began, ended or surged` : "none began, ended or surged",
    `${common.length - changed} steady`,
    `${episodes.length - common.length} rare`,
  ].join(", ");
  return `${plural(episodes.length, "pattern")} in ${lines}${logs}, ${span}: ${kinds}. Each is shown by its first line`;
};

/** `mentions` are the lines that have a word of the question where their pattern has a blank. */
export const timelineOf = (
  gathered: Activities,
  paths: ReadonlyArray<string | undefined>,
  found: ReadonlyArray<Mention>,
  query: Query,
): Selection => {
  const { activities, mentions } = onOneCalendar(gathered, found);
  const inputBytes = activities.files.reduce((sum, { bytes }) => sum + bytes, 0);
  const whole = spanOf(activities.families.flatMap(({ members }) => members.map(({ data }) => spanOf(data.slots))));
  const families = activities.families.map((family) => episodesOf(family, whole));
  if (families.length === 0) {
    const notes = ["Without since and until, the first line of the reply gives the times that the log covers."];
    return { headline: "nothing found: no line is in that window", passages: [], total: 0, inputBytes, notes };
  }

  const all = activities.families.flatMap(({ members }) => members);
  const bursts = families
    .flat()
    .filter(({ activity, course }) => activity.count > RARE && (course.began || course.ended || course.surge))
    .sort((a, b) => gravityOf(b) - gravityOf(a) || b.activity.count - a.activity.count)
    .slice(0, BURSTS_EXPLAINED);
  const noted = (episode: Episode) =>
    [noteOf(episode, whole, paths), bursts.includes(episode) && failedRequests(episode, all)]
      .filter(Boolean)
      .join("; ");
  const patterns = withRareThinned(itemsOf(families, whole, noted));
  const placeOf = ({ sample }: Item) => `${sample.file}:${sample.number}`;
  const mentioned = mentions.reduce((sum, { count }) => sum + (count <= RARE ? count : 0), 0);
  const taken = new Set(patterns.map(placeOf));
  const items = [
    ...patterns,
    ...mentions.flatMap((mention) => ofMention(mention, mentioned)).filter((item) => !taken.has(placeOf(item))),
  ];
  const coverage = coverageOf(items, query);
  let steady = 0;
  const isWanted = ({ isAside, isSteady }: Item, covers: number) =>
    isSteady ? covers > ANSWERS || (!isAside && steady++ < STEADY_SHOWN) : !isAside || covers > 0;
  const ranked = items
    .map((item, at) => ({ ...item, covers: coverage[at] ?? 0 }))
    .map((item) => ({ ...item, worth: item.worth * (1 + GAIN.question * item.covers) }))
    .sort((a, b) => b.worth - a.worth)
    .map((item) => (isWanted(item, item.covers) ? item : { ...item, worth: 0 }))
    .sort((a, b) => b.worth - a.worth);
  // A line that has most of the question's words is its answer, and comes before the story.
  const most = coverage.reduce((a, b) => Math.max(a, b), 0);
  const best = ranked.filter(({ covers }) => covers === most && most > ANSWERS);
  const answer = best.length === 1 ? best[0] : undefined;
  const chosen = [...new Set([...best.slice(0, RARE), ...ranked])].slice(0, query.limit);
  const inTime = chosen.toSorted(
    (a, b) =>
      Number(!!a.isSteady) - Number(!!b.isSteady) || a.sample.at - b.sample.at || a.sample.number - b.sample.number,
  );

  const passages = chosen.map((item, rank): Passage => {
    const { file, number, texts } = item.sample;
    const text = texts.join("\n").trimEnd();
    return {
      path: paths[file],
      start: number,
      end: number + text.split("\n").length - 1,
      text,
      brief: texts.length > 1 ? { text: texts[0] ?? "", lines: [number] } : undefined,
      count: item.count,
      note: item.note,
      score: item.worth,
      needed: rank < NEEDED && item.worth >= WORTH.changed * 2,
      order: item === answer ? -1 : inTime.indexOf(item),
    };
  });
  const unsorted = activities.files.reduce((sum, file) => sum + file.unsorted, 0);
  return {
    headline: headlineOf(activities, families.flat(), whole),
    passages,
    total: items.length,
    inputBytes,
    notes:
      unsorted > 0
        ? [
            `${unsorted} lines were too varied to sort into patterns, and are in no count. since and until narrow the log.`,
          ]
        : [],
    layout: { quoted: 1, located: 1, floor: 0, scoredOnly: true },
  };
};
