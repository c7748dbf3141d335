import type { Trial } from "../trial.ts";

const task = "On which port does it listen?";
const notes = (count: number) => Array.from({ length: count }, (_, at) => `note-${at}.txt`);
const filesOf = (count: number) =>
  Object.fromEntries(
    notes(count).map((name, at) => [
      name,
      at === count - 1 ? "It listens on port 4318.\n" : "Nothing here.\n".repeat(500),
    ]),
  );

export default [
  {
    name: "1,000 files",
    prepare: (box) => box.write(filesOf(1000)),
    run: ({ call }) => call("summarize_context", { task, file_paths: notes(1000) }),
    expect: /port 4318/,
    seconds: 30,
  },
  {
    name: "1,001 files",
    run: ({ call }) => call("summarize_context", { task, file_paths: notes(1001) }),
    expect: /file_paths.*1,?000/,
  },
] satisfies Trial[];
