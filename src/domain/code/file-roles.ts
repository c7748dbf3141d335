import { extensionOf, formatOf } from "../text/formats.ts";

/** What a file is for. All but `source` rank lower unless the task asks for them. */
export type Role = "source" | "test" | "docs" | "example" | "config" | "stub" | "vendored" | "generated";

const MORE_SOURCE = new Set(
  `astro cr clj cljs cljc cu cuh d elm f90 fs gd glsl groovy hxx inl ipp jl lhs lisp el mli nim nix odin pas proto pyx
   rake rkt scm sol sv tcl tf v vb vhd vim asm s hrl graphql prisma`.split(/\s+/),
);

export const isSourcePath = (path: string) => formatOf(path) === "code" || MORE_SOURCE.has(extensionOf(path));

const inFolder = (names: string) => String.raw`(?:^|/)(?:${names})/`;

const VENDORED = new RegExp(inFolder("_?vendor(?:ed)?|third[_-]?party|3rdparty|deps|node_modules|Pods"), "i");
const GENERATED = new RegExp(
  inFolder("dist|_*generated_*|single_include|amalgamat\\w+|locales?|__snapshots__") +
    String.raw`|[._-](?:min|bundle|generated|gen|pb|pb2|g|designer)\.\w+$|\.(?:lock|map|snap|sum|po|svg)$|-lock\.\w+$`,
  "i",
);
const TEST = new RegExp(
  inFolder(
    "(?:[\\w.]+[._-]|_*)(?:[Tt]ests|specs)_*|[Tt]est|spec|e2e|testdata|_*fixtures_*|_*mocks_*|selftests|\\w+Tests?",
  ) +
    String.raw`|(?:^|/)(?:test_[^/]*|tests\.\w+|conftest\.py)$|[._-](?:tests?|spec|unittest|test-d)\.\w+$|[a-z\d](?:Tests?|Spec)\.\w+$`,
);
const EXAMPLE = new RegExp(
  inFolder("_?examples?|samples?|demos?|bench(?:es|marks?)?|jmh|docs?_src|playground|fuzz"),
  "i",
);
/** The types of code that is in another file. */
const STUB = /\.(?:pyi|d\.[cm]?ts|rb[is])$/;
const DOCS_FOLDER = new RegExp(inFolder("docs|documentation|guides|website"), "i");
const DOCS = /\.(?:md|markdown|mdx|rst|adoc|rdoc|txt|[1-9])$|(?:^|\/)(?:readme|changes|changelog|news|license)$/i;

export const roleOf = (path: string): Role => {
  if (GENERATED.test(path)) return "generated";
  if (VENDORED.test(path)) return "vendored";
  if (TEST.test(path)) return "test";
  if (DOCS.test(path) && !/(?:CMakeLists|requirements[\w-]{0,40})\.txt$/.test(path)) return "docs";
  if (EXAMPLE.test(path)) return "example";
  if (DOCS_FOLDER.test(path)) return isSourcePath(path) ? "example" : "docs";
  if (STUB.test(path)) return "stub";
  return isSourcePath(path) ? "source" : "config";
};

const BY_IMPORTANCE: ReadonlyArray<Role> = [
  "source",
  "stub",
  "config",
  "example",
  "test",
  "vendored",
  "generated",
  "docs",
];

/** Sorts a project's own code before its tests, and those before copies. */
export const byRole = (a: Role, b: Role) => BY_IMPORTANCE.indexOf(a) - BY_IMPORTANCE.indexOf(b);

/** The roles of an installed package's files. Its types count as source, and so does what was built, unless the sources came with it. */
export const rolesInPackage = (folder: string, paths: ReadonlyArray<string>) => {
  const inside = (path: string) => path.slice(path === folder ? path.lastIndexOf("/") + 1 : folder.length + 1);
  const hasSources = paths.some((path) => inside(path).startsWith("src/") && isSourcePath(path));
  return (path: string): Role => {
    const role = roleOf(hasSources ? inside(path) : inside(path).replace(/^dist\//, ""));
    return role === "stub" ? "source" : role;
  };
};

const BINARY_EXTENSIONS = new Set(
  `png jpg jpeg gif webp avif ico icns bmp tif tiff psd pdf docx xlsx pptx zip tar tgz xz bz2 zst jar war whl class pyc
   o a so dll dylib exe bin wasm mo woff woff2 ttf otf eot mp3 mp4 mov wav ogg webm sqlite db gguf safetensors onnx
   parquet npy`.split(/\s+/),
);

/** Known by its name to hold no text, so it is not worth opening. */
export const isBinaryPath = (path: string) => path.endsWith(".gz") || BINARY_EXTENSIONS.has(extensionOf(path));

/** Binary, and of no format that has a reader. */
export const isMediaPath = (path: string) => isBinaryPath(path) && formatOf(path) === "text";

const MINIFIED_LINE_CHARS = 500;
const MINIFIED_MIN_CHARS = 5000;

export const hasLongLines = (characters: number, lines: number) =>
  characters > MINIFIED_MIN_CHARS && characters / lines > MINIFIED_LINE_CHARS;

/** Prose may have a line a paragraph, and a notebook or a source file may embed an image or a table in one. */
const mayHaveLongLines = (path: string) =>
  DOCS.test(path) ||
  extensionOf(path) === "ipynb" ||
  (isSourcePath(path) && !/^(?:[cm]?js|css)$/.test(extensionOf(path)));

/** Written by a machine for a machine. */
export const isMinified = (path: string, characters: number, lines: number) =>
  hasLongLines(characters, lines) && !mayHaveLongLines(path);
