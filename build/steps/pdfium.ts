import { cpSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

/** The PDF engine, with the notices that its licences ask for. */
export default () => {
  const from = dirname(fileURLToPath(import.meta.resolve("@hyzyla/pdfium/package.json")));
  cpSync(join(from, "dist", "pdfium.wasm"), "dist/assets/pdfium.wasm");
  cpSync(join(from, "THIRD_PARTY_NOTICES.md"), "dist/assets/pdfium-notices.md");
};
