import { cpSync } from "node:fs";

/** By its name in dist/assets, each file that reading documents loads only when it is needed. */
const ASSETS = {
  "pdfium.wasm": "node_modules/@hyzyla/pdfium/dist/pdfium.wasm",
  "pdfium-notices.md": "node_modules/@hyzyla/pdfium/THIRD_PARTY_NOTICES.md",
  "ocr/tesseract.cjs": "node_modules/tesseract.js-core/tesseract-core-relaxedsimd-lstm.js",
  "ocr/tesseract.wasm": "node_modules/tesseract.js-core/tesseract-core-relaxedsimd-lstm.wasm",
  "ocr/eng.traineddata.gz": "node_modules/@tesseract.js-data/eng/4.0.0_best_int/eng.traineddata.gz",
  "jschardet.cjs": "node_modules/jschardet/build/index.cjs",
  "vocabulary.txt": "src/domain/documents/vocabulary.txt",
};

export default () => {
  for (const [name, source] of Object.entries(ASSETS)) cpSync(source, `dist/assets/${name}`);
};
