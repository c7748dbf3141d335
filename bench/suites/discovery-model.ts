import type { Evidence } from "../../src/domain/reply/passage.ts";
import { finder, pathsOf } from "../../test/support/discovery.ts";
import { scratch, writeFiles } from "../../test/support/scratch.ts";
import { corpora, readCases, scorer } from "../discovery/corpora.ts";
import { median, printTable, time } from "../support/measure.ts";
import { realModel } from "../support/real-models.ts";

/** A model call takes seconds on a CPU, so this many cases of each corpus are asked. */
const EACH = Number(process.env.LAB_BENCH_CASES ?? 2);

export default async function () {
  const { judge, summarise } = await scorer();
  await using backend = await realModel();
  if (!backend) return;
  await using box = scratch({ env: backend.env });
  writeFiles(box.root, { "config.toml": `${backend.config}wait_seconds = 900\ntimeout_seconds = 280\n` });

  const rows = [false, true].map((use_model) => ({
    use_model,
    results: [] as object[],
    times: [] as number[],
    ok: 0,
    quoted: 0,
    worse: 0,
  }));
  for (const { name, root } of corpora()) {
    const { find, close } = await finder(box, { cwd: root, env: { LAB_CONFIG: `${box.root}/config.toml` } });
    for (const asked of readCases()
      .filter(({ corpus, kind }) => corpus === name && kind !== "symbol")
      .slice(0, EACH)) {
      let before = 0;
      for (const row of rows) {
        let reply: { status?: string; evidence?: Evidence[] } = {};
        row.times.push(await time(async () => (reply = await find(asked.task, { use_model: row.use_model }))));
        const result = judge(asked, reply.evidence ?? []);
        const quoted = pathsOf({ evidence: reply.evidence?.filter(({ text }) => text) });
        row.results.push(result);
        row.ok += Number(reply.status === "ok");
        row.quoted += Number(asked.relevant.some(({ path }) => quoted.includes(path)));
        row.worse += Number(result.ndcg10 < before);
        before = result.ndcg10;
      }
    }
    await close();
  }
  printTable(
    rows.map(({ use_model, results, times, ok, quoted, worse }) => ({
      model: use_model ? backend.name : "none",
      cases: results.length,
      "NDCG@10": summarise(results).ndcg10,
      "status ok": ok,
      "a right file is quoted": quoted,
      "order worse than none": worse,
      "median ms": median(times),
    })),
  );
}
