import { extensionOf } from "../text/formats.ts";

/** The tree-sitter grammars that ship with the package, and the extensions that each reads. */
export const GRAMMARS = {
  bash: "sh bash",
  "c-sharp": "cs",
  cpp: "c h cc cpp cxx hh hpp hxx cu cuh inl ipp",
  go: "go",
  java: "java",
  javascript: "js jsx mjs cjs",
  php: "php",
  python: "py pyi",
  ruby: "rb rake",
  rust: "rs",
  tsx: "tsx",
  typescript: "ts mts cts",
};

const byExtension = new Map(
  Object.entries(GRAMMARS).flatMap(([grammar, list]) => list.split(" ").map((name) => [name, grammar] as const)),
);

export const grammarOf = (path: string | undefined) => byExtension.get(extensionOf(path ?? ""));
