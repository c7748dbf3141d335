import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { type Case, folder, loadCases } from "../documents/cases.ts";
import { holds } from "./measures.ts";
import { draw, expand, project, quote, type Steps, type Task } from "./task.ts";

const EACH_SOURCE = 3;
const MIN_ANSWER_CHARS = 4;
const PAGES_A_STEP = 5;

/** Whether finding the answer can be checked: it is on its one labelled page, and not in what the agent is told. */
function checkable({ file, pages, answer, question, terms }: Case) {
  const telling = answer.replace(/\.0+$|\W/g, "").length >= MIN_ANSWER_CHARS;
  if (pages.length > 1 || !telling || holds([question, ...terms].join("\n"), answer)) return false;
  const page = String(pages[0]);
  const args = ["-layout", "-f", page, "-l", page, join(folder, file), "-"];
  return holds(execFileSync("pdftotext", args, { encoding: "utf8", stdio: "pipe" }), answer);
}

/** Prints, of the pages from `from` on when ranked by how many terms they have, the first lines that have one. */
const matchingLines = (terms: readonly string[], from: number) => `
T=${JSON.stringify(terms.map((term) => term.toLowerCase()))}
P=open("doc.txt").read().split("\\f")
n=lambda s:sum(t in s.lower() for t in T)
for i in sorted(range(len(P)),key=lambda i:-n(P[i]))[${from}:${from + PAGES_A_STEP}]:
 print(f"[page {i+1}]",*[l for l in P[i].split("\\n") if n(l)][:10],sep="\\n")`;

function pdf(parent: string, { id, question, answer, file, pages: [page], terms }: Case): Task {
  const content = readFileSync(join(folder, file));

  /** Either side knows the right page when it is listed, and reads no other. */
  function* plain(): Steps {
    for (let from = 0; ; from += PAGES_A_STEP) {
      const extract = from === 0 ? "pdftotext -layout doc.pdf - | tr -s ' \\n' > doc.txt; " : "";
      const listing = yield { shell: `${extract}python3 -c ${quote(matchingLines(terms, from))}` };
      if (listing.includes(`[page ${page}]`)) break;
    }
    yield { shell: `pdftotext -layout -f ${page} -l ${page} doc.pdf - | tr -s ' \\n'` };
  }

  const lists = (reply: string) => reply.includes(`doc.pdf\n${page}\n`);
  return {
    kind: "PDF",
    name: id,
    prompt: `From doc.pdf: ${question}`,
    folder: project(parent, { "doc.pdf": content }),
    bytes: content.length,
    reached: (read) => (read.includes(`[page ${page}]`) || lists(read)) && holds(read, answer),
    plain,
    *bridged() {
      const reply = yield { tool: "summarize_context", input: { task: question, file_paths: ["doc.pdf"], terms } };
      if (lists(reply) || lists(yield* expand(reply))) yield* expand(reply, { page });
      yield* plain();
    },
  };
}

export async function pdfTasks(parent: string) {
  if (spawnSync("pdftotext", ["-v"]).error) {
    console.log("The PDFs are left out: the plain side needs pdftotext, from Poppler.\n");
    return [];
  }
  const { cases = [] } = (await loadCases()) ?? {};
  return ["fb-", "mm-"].flatMap((source) => {
    const usable = cases.filter((each) => each.id.startsWith(source) && checkable(each));
    return draw(EACH_SOURCE, usable, ({ file }) => file).map((each) => pdf(parent, each));
  });
}
