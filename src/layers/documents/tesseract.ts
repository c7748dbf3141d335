import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { gunzipSync } from "node:zlib";
import type { RecognisedLine } from "../../domain/documents/scanned-page.ts";
import { isGzipped } from "../node/decode.ts";
import { assetPath } from "../node/package-files.ts";

/** What is used of tesseract.js-core. The package around it adds only a worker and downloads, and we want neither. */
interface Core {
  readonly FS: { writeFile(path: string, bytes: Uint8Array): void };
  readonly TessBaseAPI: new () => {
    Init(folder: null, languages: string, mode: number): number;
    SetVariable(name: string, value: string): void;
    /** Reads the file /input, turned as an EXIF orientation says. Not 0 if it is no picture. */
    SetImageFile(orientation: number, radians: number): number;
    Recognize(monitor: null): void;
    MeanTextConf(): number;
    GetJSONText(): string;
  };
}

interface Recognised {
  readonly blocks: ReadonlyArray<{
    readonly paragraphs: ReadonlyArray<{ readonly lines: ReadonlyArray<RecognisedLine> }>;
  }>;
}

/** OEM_LSTM_ONLY and PSM_AUTO. */
const [NEURAL, FIND_COLUMNS] = [1, "3"];
/** EXIF orientations: a quarter turn each way, and upside down. */
const TURNS = [6, 8, 3];
/** Many lines that are read with less confidence than this are probably not upright. */
const [UPRIGHT_CONFIDENCE, MANY_LINES] = [55, 3];

/** One instance of the OCR engine, for English and the languages of these `.traineddata` files. It blocks its thread. */
export const loadTesseract = async (languageFiles: ReadonlyArray<string>) => {
  const start = createRequire(import.meta.url)(assetPath("ocr/tesseract.cjs")) as (options: object) => Promise<Core>;
  const core = await start({ locateFile: () => assetPath("ocr/tesseract.wasm"), print() {}, printErr() {} });
  const names = [...languageFiles, assetPath("ocr/eng.traineddata.gz")].map((file, at) => {
    const stored = readFileSync(file);
    core.FS.writeFile(`language${at}.traineddata`, isGzipped(stored) ? gunzipSync(stored) : stored);
    return `language${at}`;
  });
  const api = new core.TessBaseAPI();
  // With several languages the engine would skip one that it cannot load, so each is tried alone first.
  for (const [at, file] of languageFiles.entries()) {
    if (api.Init(null, names[at] ?? "", NEURAL) !== 0) throw new Error(`${file} is not Tesseract's language data`);
  }
  api.Init(null, names.join("+"), NEURAL);
  api.SetVariable("tessedit_pageseg_mode", FIND_COLUMNS);

  const read = (orientation: number) => {
    if (api.SetImageFile(orientation, 0) !== 0) throw new Error("it is damaged, or is not a picture");
    api.Recognize(null);
    const { blocks } = JSON.parse(api.GetJSONText()) as Recognised;
    const lines = blocks.map(({ paragraphs }) => paragraphs.flatMap((paragraph) => paragraph.lines));
    return { lines, confidence: api.MeanTextConf() };
  };

  /** The lines of each block of text in a PNG, JPEG or PGM file. */
  return (picture: Uint8Array, orientation = 1) => {
    core.FS.writeFile("/input", picture);
    let best = read(orientation);
    for (const turn of best.lines.flat().length < MANY_LINES ? [] : TURNS) {
      if (best.confidence >= UPRIGHT_CONFIDENCE) break;
      const turned = read(turn);
      if (turned.confidence > best.confidence) best = turned;
    }
    return best.lines;
  };
};
