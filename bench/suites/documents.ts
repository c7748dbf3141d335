import { join } from "node:path";
import type { Evidence } from "../../src/domain/reply/passage.ts";
import { scratch } from "../../test/support/scratch.ts";
import { bm25Pages } from "../documents/bm25.ts";
import { type Case, folder, hasAnswer, loadCases } from "../documents/cases.ts";
import { installPypdf } from "../documents/pypdf.ts";
import { median, memoryMb, printTable, time } from "../support/measure.ts";

interface Reply {
  readonly evidence?: ReadonlyArray<Evidence>;
  readonly pdf: { readonly page_count: number; readonly ocr_pages?: ReadonlyArray<number> };
}

const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);

/** PDF questions through the MCP server with no model, beside pypdf and BM25 over its text. */
export default async function documents() {
  const set = await loadCases();
  if (!set) return;
  const { cases, files, score } = set;
  const pypdf = installPypdf();
  await using box = scratch();
  const start = async () => {
    const started = await box.connect({ cwd: folder });
    await started.call("summarize_context", { task: "start", text: "The pipeline is loaded.", use_model: false });
    return started;
  };
  let server = await start();
  const ask = (file: string, task: string, terms?: ReadonlyArray<string>): Promise<Reply> =>
    server.call("summarize_context", { task, terms, file_paths: [file], use_model: false });

  const [alone, withTerms] = [new Map<Case, Reply>(), new Map<Case, Reply>()];
  const runs: Array<{ file: string; pages: number; firstMs: number; secondMs: number }> = [];
  for (const file of files) {
    const own = cases.filter((item) => item.file === file);
    const [first, other] = [own[0]!, own[1] ?? cases.find((item) => item.file !== file)!];
    const firstMs = await time(async () => alone.set(first, await ask(file, first.question)));
    const secondMs = await time(() => ask(file, other.question));
    for (const item of own.slice(1)) alone.set(item, await ask(file, item.question));
    for (const item of own) withTerms.set(item, await ask(file, item.question, item.terms));
    const { page_count: pages, ocr_pages } = alone.get(first)!.pdf;
    // The speeds are those of text, and pypdf does no OCR.
    if (!ocr_pages) runs.push({ file, pages, firstMs, secondMs });
  }
  const peakMb = process.platform === "linux" ? memoryMb(server.pid) : undefined;
  await server.close();
  server = await start();
  const restartedMs = await time(async () => {
    for (const { file } of runs) await ask(file, cases.find((item) => item.file === file)!.question);
  });
  const peers = new Map(pypdf ? files.map((file) => [file, pypdf(join(folder, file))]) : []);

  const printed = cases.filter((item) =>
    hasAnswer(
      item,
      item.pages.map((page) => peers.get(item.file)?.pages[page - 1]),
    ),
  );
  const ours = (replies: Map<Case, Reply>) => {
    const evidence = (item: Case) => replies.get(item)!.evidence ?? [];
    const quoted = printed.filter((item) =>
      hasAnswer(
        item,
        evidence(item).map(({ text }) => text),
      ),
    );
    return {
      ...score((item) => evidence(item).map(({ page }) => page!)),
      "mean reply bytes": sum([...replies.values()].map((reply) => JSON.stringify(reply).length)) / replies.size,
      ...(pypdf && { [`answer quoted, of ${printed.length} printed as such`]: quoted.length / printed.length }),
    };
  };
  const bm25 = (useTerms: boolean) =>
    score(({ file, question, terms }) => bm25Pages(peers.get(file)!.pages, question, useTerms ? terms : []));
  printTable([
    { ranking: "question alone", ...ours(alone) },
    ...(pypdf ? [{ ranking: "BM25, question alone", ...bm25(false) }] : []),
    { ranking: "with terms", ...ours(withTerms) },
    ...(pypdf ? [{ ranking: "BM25 with terms and phrases", ...bm25(true) }] : []),
  ]);

  const pages = sum(runs.map((run) => run.pages));
  const [firstMs, secondMs] = [sum(runs.map((run) => run.firstMs)), sum(runs.map((run) => run.secondMs))];
  const peerMs = sum(runs.map(({ file }) => peers.get(file)?.ms ?? 0));
  printTable([
    {
      figure: `pages a second, first questions on ${runs.length} PDFs of text (${pages} pages)`,
      value: (pages / firstMs) * 1000,
    },
    ...(pypdf
      ? [
          { figure: "pypdf's, extraction alone", value: (pages / peerMs) * 1000 },
          { figure: "ours against pypdf's", value: peerMs / firstMs },
        ]
      : []),
    { figure: "second question against first, total time", value: secondMs / firstMs },
    { figure: "the same, median PDF", value: median(runs.map((run) => run.secondMs / run.firstMs)) },
    { figure: "second question, median ms", value: median(runs.map((run) => run.secondMs)) },
    { figure: "a question after a restart (text cached on disk) against first", value: restartedMs / firstMs },
    ...(peakMb ? [{ figure: "server's peak MB", value: peakMb }] : []),
  ]);
}
