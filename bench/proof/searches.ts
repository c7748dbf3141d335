import { readFileSync } from "node:fs";
import { join } from "node:path";
import { focusWords } from "../../src/domain/text/question.ts";
import { type Case, corpora, readCases } from "../discovery/corpora.ts";
import { draw, expand, quote, type Steps, type Task } from "./task.ts";

const TELLING_LINE_CHARS = 25;
const LINES_NEEDED = 3;
const PAGE_LINES = 400;

type Corpus = ReturnType<typeof corpora>[number];
type Place = Case["relevant"][number] & { secondary?: boolean };

const primary = (each: Case): Place[] => each.relevant.filter((place: Place) => !place.secondary);

/** A labelled file is named and three of its lines are shown; where lines are labelled, one of those. */
function shows(root: string, { path, start, end }: Place, read: string) {
  const lines = readFileSync(join(root, path), "utf8").split("\n");
  const trimmed = [...new Set(lines.slice((start ?? 1) - 1, end).map((line) => line.trim()))];
  const telling = trimmed.filter((line) => line.length >= TELLING_LINE_CHARS);
  const found = (telling.length > 0 ? telling : trimmed.filter(Boolean)).filter((line) => read.includes(line));
  return read.includes(path) && found.length >= (start === undefined ? LINES_NEEDED : 1);
}

function search(each: Case, { root, scope }: Corpus): Task {
  // A stem such as "librari" is not a prefix of its word.
  const words = focusWords(each.task.split("\n")[0]!).map((word) => word.replace(/i$/, ""));
  const named = (listing: string) => primary(each).find(({ path }) => listing.includes(path))?.path;

  /** Either side knows the right file when it sees its name, and opens no other. */
  function* open(path: string): Steps {
    yield { shell: `rg -n -i -C2 ${quote(words.join("|"))} ${path} | head -n 60` };
    for (let from = 1; ; from += PAGE_LINES) yield { shell: `sed -n ${from},${from + PAGE_LINES - 1}p ${path}` };
  }

  /** Ranks files by how many of the words they have; a word in the path counts twice. */
  function* plain(): Steps {
    const matches = `rg -li $w ${scope}; rg --files ${scope} | rg -i $w | sed p`;
    const ranking = `for w in ${words.join(" ")}; do ${matches}; done | sort | uniq -c | sort -nr | cut -c9-`;
    for (const ranks of ["1,10", "11,40", "41,160"]) {
      const path = named(yield { shell: `${ranking} | sed -n ${ranks}p` });
      if (path !== undefined) return yield* open(path);
    }
  }

  return {
    kind: "search",
    name: each.id,
    prompt: `Find the code for this: ${each.task}`,
    folder: root,
    reached: (read) => primary(each).some((place) => shows(root, place, read)),
    plain,
    *bridged() {
      const reply = yield { tool: "find_relevant_context", input: { task: each.task, scope } };
      const path = named(reply) ?? named(yield* expand(reply));
      yield* path === undefined ? plain() : open(path);
    },
  };
}

function drawn(kind: string, count: number) {
  const byName = new Map(corpora().map((corpus) => [corpus.name, corpus]));
  const cases = readCases().filter((each) => each.kind === kind && byName.has(each.corpus));
  return draw(count, cases).map((each) => ({ each, corpus: byName.get(each.corpus)! }));
}

export const searchTasks = () =>
  ["semantic", "architecture", "issue"]
    .flatMap((kind) => drawn(kind, 2))
    .map(({ each, corpus }) => search(each, corpus));

/** An exact name, which the policy leaves to ripgrep: once called all the same, and once left. */
export const tinySearchTasks = () =>
  drawn("symbol", 1).flatMap(({ each, corpus }): Task[] => {
    const task = { ...search(each, corpus), kind: "tiny" };
    function* grep(): Steps {
      yield {
        shell: `rg -n -A8 ${quote(String.raw`(class|struct|type|interface|trait|def|fn|func|function|const|module) ${each.task}\b`)} ${corpus.scope} | head -n 40`,
      };
      yield* task.plain();
    }
    return [
      { ...task, name: `${each.id}, an exact name`, plain: grep },
      { ...task, name: `${each.id}, the bridge not called`, plain: grep, bridged: grep },
    ];
  });
