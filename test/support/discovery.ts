import type { Evidence } from "../../src/domain/reply/passage.ts";
import type { scratch } from "./scratch.ts";

/** A server in a scratch project, and the ways in which tests search with it. */
export async function finder(box: ReturnType<typeof scratch>, options = {}) {
  const server = await box.connect(options);
  const find = (task: string, more = {}) => server.call("find_relevant_context", { task, use_model: false, ...more });
  const paths = async (task: string, more = {}) => pathsOf(await find(task, more));
  return { ...server, find, paths };
}

export const pathsOf = ({ evidence = [] }: { evidence?: Evidence[] }) => [
  ...new Set(evidence.map(({ path = "" }) => path)),
];

/** Files that have nothing to do with any test's task. */
export const filler = (count: number, folder = "lib") =>
  Object.fromEntries(
    Array.from({ length: count }, (_, at) => [
      `${folder}/part${at % 20}/unit${at}.js`,
      `export function step${at}(input) {\n  return input + ${at};\n}\n`,
    ]),
  );
