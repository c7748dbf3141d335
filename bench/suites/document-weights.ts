import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { namedPages } from "../../src/domain/documents/named-pages.ts";
import { asOneDocument } from "../../src/domain/documents/pdf-document.ts";
import { NAMED_PAGE_SCORE, PRIORS, type Signals, signalsOf, VIEWS, weigh } from "../../src/domain/documents/ranking.ts";
import { ORIGINS } from "../../src/domain/documents/sought-words.ts";
import { indexOf, type WordIndex } from "../../src/domain/documents/word-index.ts";
import { selectFrom } from "../../src/domain/documents/document-selection.ts";
import { vocabularyOf } from "../../src/domain/documents/vocabulary.ts";
import { evidenceBudget, fitReply } from "../../src/domain/reply/fit.ts";
import { finished } from "../../src/domain/work/work.ts";
import { loadPdfium, type OpenPdf } from "../../src/layers/documents/pdfium.ts";
import { assetPath } from "../../src/layers/node/package-files.ts";
import { type Case, folder, hasAnswer, loadCases } from "../documents/cases.ts";
import { printTable } from "../support/measure.ts";

interface Example {
  readonly item: Case;
  readonly pages: ReadonlyArray<{ readonly page: number; readonly signals: Signals; readonly bonus: number }>;
}

const FOLDS = 6;
const STEPS = 300;
const RATE = 3;
const DECAY = 0.002;
/** A question whose answer page stays less likely than this is taken for mislabelled, and pulls less. */
const HOPELESS = 0.01;

const scoresOf = ({ pages }: Example, weights: number[]) =>
  pages.map(({ signals, bonus }) => weigh(signals, weights) + bonus);

/** Weights, none negative, under which a softmax over each document's pages favours the answer pages. */
function fit(examples: ReadonlyArray<Example>) {
  let weights = examples[0]!.pages[0]!.signals.map(() => 0);
  for (let step = 0; step < STEPS; step++) {
    const slope = weights.map((weight) => DECAY * weight);
    for (const example of examples) {
      const odds = scoresOf(example, weights).map(Math.exp);
      const all = odds.reduce((sum, one) => sum + one);
      const right = example.item.pages.reduce((sum, page) => sum + odds[page - 1]!, 0);
      const pull = right / (right + HOPELESS * all) / examples.length;
      for (const { page, signals } of example.pages) {
        const error = pull * odds[page - 1]! * (1 / all - (example.item.pages.includes(page) ? 1 / right : 0));
        if (Math.abs(error) > 1e-6) signals.forEach((signal, at) => (slope[at]! += error * signal));
      }
    }
    weights = weights.map((weight, at) => Math.max(0, weight - RATE * slope[at]!));
  }
  return weights;
}

const ranking = (example: Example, weights: number[]) =>
  scoresOf(example, weights)
    .map((score, at) => ({ score, page: at + 1 }))
    .sort((a, b) => b.score - a.score)
    .map(({ page }) => page);

/** One company's filings start with its name, and are left out together. */
const publisherOf = ({ file }: Case) => basename(file).split("_")[0]!.toLowerCase();

/** Fits the weights of ranking.ts, and scores each question with weights that never saw its documents. */
export default async function documentWeights() {
  const set = await loadCases();
  if (!set) return;
  const pdfium = await loadPdfium(assetPath("pdfium.wasm"));
  const vocabulary = vocabularyOf(readFileSync(assetPath("vocabulary.txt"), "utf8"));
  const indexes = new Map<string, WordIndex>();
  for (const file of set.files) {
    const pdf = pdfium.open(readFileSync(join(folder, file))) as OpenPdf;
    const pages = Array.from({ length: pdf.pageCount }, (_, at) => pdf.readPage(at + 1));
    pdf.close();
    indexes.set(file, finished(indexOf(finished(asOneDocument(pages)))));
  }

  const publishers = [...new Set(set.cases.map(publisherOf))].sort((a, b) => a.localeCompare(b));
  const foldOf = (item: Case) => publishers.indexOf(publisherOf(item)) % FOLDS;
  for (const useTerms of [false, true]) {
    const examples = new Map<Case, Example>();
    for (const item of set.cases) {
      const index = indexes.get(item.file)!;
      const isNamed = namedPages(item.question, index.parts.length);
      const measured = finished(
        signalsOf(index, { task: item.question, terms: useTerms ? item.terms : [], vocabulary }),
      );
      const pages = measured.map(({ indexed: { part }, signals }) => ({
        page: part.page!,
        signals,
        bonus: isNamed(part) ? NAMED_PAGE_SCORE : 0,
      }));
      examples.set(item, { item, pages });
    }
    const all = [...examples.values()];
    const without = Array.from({ length: FOLDS }, (_, fold) => fit(all.filter(({ item }) => foldOf(item) !== fold)));
    const name = `${useTerms ? "with terms" : "question alone"}, documents left out`;
    const printed = set.cases.filter((item) =>
      hasAnswer(
        item,
        item.pages.map((page) => indexes.get(item.file)!.parts[page - 1]?.part.text),
      ),
    );
    const quoted = printed.filter((item) => {
      const question = {
        task: item.question,
        terms: useTerms ? item.terms : [],
        vocabulary,
        weights: without[foldOf(item)],
      };
      const chosen = finished(
        selectFrom(indexes.get(item.file)!, item.file, { ...question, limit: 40, budget: evidenceBudget(3000) }),
      );
      const draft = { ...chosen, status: "ok", beyond: chosen.total, meta: { request_id: "0123456789" } } as const;
      const { evidence = [] } = fitReply(draft, { format: "text", maxBytes: 3000 }).body;
      return hasAnswer(
        item,
        evidence.map(({ text }) => text),
      );
    });
    printTable([
      {
        ranking: name,
        ...set.score((item) => ranking(examples.get(item)!, without[foldOf(item)]!)),
        [`answer quoted, of ${printed.length}`]: quoted.length / printed.length,
      },
    ]);
    const weights = fit(all).map((weight) => weight.toFixed(1));
    for (const origin of ORIGINS) console.log(`${origin}: [${weights.splice(0, VIEWS.length).join(", ")}],`);
    console.log(`${PRIORS.map((prior, at) => `${prior}: ${weights[at]}`).join(", ")}\n`);
  }
}
