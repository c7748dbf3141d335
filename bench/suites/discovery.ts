import { join } from "node:path";
import { finder } from "../../test/support/discovery.ts";
import { scratch } from "../../test/support/scratch.ts";
import { type Case, corpora, readCases, scorer } from "../discovery/corpora.ts";
import { derivedCases } from "../discovery/derived-cases.ts";
import { peers, textFiles } from "../discovery/peers.ts";
import { printTable } from "../support/measure.ts";

/** The public set on whole repositories, its queries within the library's folder, and our own further kinds of task. */
type Part = "whole" | "scoped" | "own";

const OURS = "LocalAgentBridge";

export default async function () {
  const { judge, summarise } = await scorer();
  const [cases, own] = [readCases(), readCases(join(import.meta.dirname, "..", "discovery", "own-cases.jsonl"))];
  const results = new Map<string, Record<Part, object[]>>();
  const note = (method: string, part: Part, asked: Case[], answers: unknown[] | undefined) => {
    if (!answers) return;
    if (!results.has(method)) results.set(method, { whole: [], scoped: [], own: [] });
    results.get(method)![part].push(...asked.map((each, at) => judge(each, answers[at])));
  };

  await using box = scratch();
  for (const { name, root, scope } of corpora()) {
    const here = cases.filter(({ corpus }) => corpus === name);
    const parts: Array<[Part, string, Case[]]> = [
      ["whole", ".", here],
      ["scoped", scope, here.filter(({ kind }) => kind !== "issue")],
      ["own", ".", [...own.filter(({ corpus }) => corpus === name), ...derivedCases(name, scope, textFiles(root))]],
    ];
    const { find, close } = await finder(box, { cwd: root });
    for (const [part, folder, asked] of parts.filter(([, , { length }]) => length > 0)) {
      const tasks = asked.map(({ task }) => task);
      const answers = [];
      for (const task of tasks) answers.push((await find(task, { scope: folder })).evidence ?? []);
      note(OURS, part, asked, answers);
      for (const [method, peer] of Object.entries(peers)) note(method, part, asked, peer(root, folder, tasks));
    }
    await close();
  }

  console.log(
    "NDCG@10 over files, with `use_model: false`. `lines5`: the changed lines are in the first five passages.\n",
  );
  printTable(
    Array.from(results, ([method, parts]) => {
      const { ndcg10, hit1, queries, byKind } = summarise(parts.whole);
      const scoped = summarise(parts.scoped).ndcg10;
      return {
        method,
        all: ndcg10,
        queries: queries.ndcg10,
        issues: byKind.issue?.ndcg10,
        "within scope": scoped,
        "first is right": hit1,
        lines5: method === OURS ? byKind.issue?.lines5 : "no lines",
      };
    }),
  );
  console.log(
    "NDCG@10 on our own tasks. Tests and documents are model-labelled; the others are drawn from the source.\n",
  );
  printTable(
    Array.from(results, ([method, parts]) => {
      const { byKind, lines5 } = summarise(parts.own);
      const kinds = Object.entries<{ cases: number; ndcg10: number }>(byKind).map(([kind, { cases, ndcg10 }]) => [
        `${kind} (${cases})`,
        ndcg10,
      ]);
      return { method, ...Object.fromEntries(kinds), lines5: method === OURS ? lines5 : "no lines" };
    }),
  );
}
