import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { benchFolder } from "../support/measure.ts";

const EXTRACT = `
import json, logging, sys, time
from pypdf import PdfReader
logging.disable()
start = time.perf_counter()
pages = [page.extract_text() for page in PdfReader(sys.argv[1]).pages]
print(json.dumps({"ms": (time.perf_counter() - start) * 1000, "pages": pages}))`;

/** Local Worker's PDF library: a file's pages, and the time of their extraction alone. Undefined if it cannot be had. */
export function installPypdf() {
  const environment = benchFolder("pypdf");
  const python = join(environment, process.platform === "win32" ? "Scripts/python.exe" : "bin/python");
  try {
    if (!existsSync(python)) execFileSync("python3", ["-m", "venv", environment]);
    execFileSync(python, ["-m", "pip", "install", "--quiet", "pypdf", "cryptography"], { stdio: "ignore" });
  } catch {
    console.log("pypdf could not be installed, so it and BM25 over its text are left out.");
    return undefined;
  }
  return (path: string): { ms: number; pages: string[] } =>
    JSON.parse(execFileSync(python, ["-c", EXTRACT, path], { encoding: "utf8", maxBuffer: 2 ** 28 }));
}
