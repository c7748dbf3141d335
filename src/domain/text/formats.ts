const extensions = {
  code: "c cc cpp cxx h hh hpp cs go java kt kts scala swift rs rb php py pyi js jsx mjs cjs ts tsx mts cts vue svelte lua sh bash zsh ps1 pl pm r ex exs erl hs ml zig dart m mm css scss sql",
  log: "log out err",
  diff: "diff patch",
  document: "pdf png jpg jpeg docx docm pptx pptm ppsx odt odp eml html htm xhtml md markdown mdx json ipynb",
  table: "csv tsv tab jsonl ndjson xlsx xlsm ods parquet sqlite sqlite3 db",
};

export type Format = keyof typeof extensions | "text" | "folder";

const formats = new Map(
  Object.entries(extensions).flatMap(([format, list]) =>
    list.split(" ").map((name) => [name, format as Format] as const),
  ),
);

/** In lower case, looking through `.gz` and a rotated log's number. */
export const extensionOf = (path: string) =>
  /\.([a-z][a-z\d]*)(?:\.\d+)?(?:\.gz)?$/.exec(path.toLowerCase().replace(/\.gz$/, ""))?.[1] ?? "";

export const formatOf = (path = ""): Format => {
  const isZippedTable = /\.zip$/i.test(path) && formatOf(path.slice(0, -4)) === "table";
  return isZippedTable ? "table" : (formats.get(extensionOf(path)) ?? "text");
};
