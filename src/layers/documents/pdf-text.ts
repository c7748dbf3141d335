import type { Run } from "../../domain/documents/page-layout.ts";
import { withRaisedDigits } from "../../domain/documents/pdf-page.ts";
import type { Engine } from "./pdf-engine.ts";

const SCRATCH_BYTES = 256;
/** FPDF_PAGEOBJ_PATH. */
const PATH = 2;
const [MAX_RULE_POINTS, MAX_RULES] = [8, 500];
const BOLD_FONT = /bold|black|heavy|demi|medi|cmbx|[-,.]bd?(?:it)?$/i;
/** In these a space is as wide as a letter. */
const FIXED_FONT = /mono|cour|consol|menlo|cmtt|typew|fixed/i;
/** The engine writes a hyphen and the line end after it as U+FFFE. */
const LINE = /[^\s\uFFFE][^\r\n\uFFFE]*\uFFFE?/g;
/** Dot leaders, or white space. */
const SEPARATOR = /\s?(?:[.·…] ?){4,}\s*|\s+/g;
/** In ems. A wider gap between two words ends a run, and a narrower one is enough between two figures. */
const [CELL_GAP, FIGURE_GAP] = [0.8, 0.45];
const ROW_GAP = 0.5;
/** In ems, a little more than a space. */
const WORD_GAP = 0.36;
const [SPACES_SAMPLED, MIN_DRAWN_SPACES] = [60, 3];

/** Reads where the text of a page stands. */
export const textReader = ({ api, heap }: Engine) => {
  const scratch = api.malloc(SCRATCH_BYTES);
  const float = (at: number) => heap().readFloatLE(scratch + at * 4);

  /** TeX has no underscore in most of its fonts, and draws a short rule on the baseline. */
  const shortRulesOn = (page: number) => {
    const rules: Array<{ x: number; y: number }> = [];
    for (let at = 0, count = api.FPDFPage_CountObjects(page); at < count && rules.length < MAX_RULES; at++) {
      const object = api.FPDFPage_GetObject(page, at);
      if (api.FPDFPageObj_GetType(object) !== PATH) continue;
      api.FPDFPageObj_GetBounds(object, scratch, scratch + 4, scratch + 8, scratch + 12);
      const [width, height] = [float(2) - float(0), float(3) - float(1)];
      if (width < MAX_RULE_POINTS && width > height * 2) rules.push({ x: float(0) + width / 2, y: -float(1) });
    }
    return rules;
  };

  return (page: number, textPage: number) => {
    const count = Math.max(0, api.FPDFText_CountChars(textPage));
    const pointer = api.malloc((count + 1) * 2);
    const units = Math.max(0, api.FPDFText_GetText(textPage, 0, count, pointer) - 1);
    const all = heap().toString("utf16le", pointer, pointer + units * 2);
    api.free(pointer);

    const indexOf = (offset: number) =>
      units === count ? offset : api.FPDFText_GetCharIndexFromTextIndex(textPage, offset);

    const sizeAt = (offset: number) => {
      const index = indexOf(offset);
      // Many PDFs set their text at size 1 and scale it.
      api.FPDFText_GetMatrix(textPage, index, scratch);
      return api.FPDFText_GetFontSize(textPage, index) * Math.hypot(float(2), float(3));
    };

    /** In quarter turns against the clock; -1 for text at another angle. */
    const turnAt = (offset: number) => {
      api.FPDFText_GetMatrix(textPage, indexOf(offset), scratch);
      const turn = Math.atan2(float(1), float(0)) / (Math.PI / 2);
      return Math.abs(turn - Math.round(turn)) > 0.1 ? -1 : (Math.round(turn) + 4) % 4;
    };

    const fontAt = (offset: number) => {
      const bytes = api.FPDFText_GetFontInfo(textPage, indexOf(offset), scratch, SCRATCH_BYTES, 0);
      return bytes <= SCRATCH_BYTES ? heap().toString("latin1", scratch, scratch + bytes - 1) : "";
    };

    /** Where a character starts (0) or ends (2) along its line. The engine's box is left, top, right, bottom. */
    const edgeAt = (offset: number, turn: number, side: 0 | 2) => {
      api.FPDFText_GetLooseCharBox(textPage, indexOf(offset), scratch);
      return float((4 - turn + side) % 4) * (turn < 2 ? 1 : -1);
    };

    const baselineAt = (offset: number, turn: number) => {
      api.FPDFText_GetCharOrigin(textPage, indexOf(offset), scratch + 8, scratch);
      return heap().readDoubleLE(scratch + (turn % 2) * 8) * (turn === 1 || turn === 2 ? 1 : -1);
    };

    // Where a file draws its spaces, one that the engine had to add stands between two cells, however narrow it is.
    const isAdded = (offset: number) => api.FPDFText_IsGenerated(textPage, indexOf(offset)) === 1;
    const sampled = [...all.matchAll(/\S \S/g).take(SPACES_SAMPLED)];
    const drawsSpaces = sampled.filter(({ index }) => !isAdded(index + 1)).length >= MIN_DRAWN_SPACES;

    const rules = drawsSpaces ? [] : shortRulesOn(page);
    const withUnderscores = (line: string, start: number) => {
      const baseline = baselineAt(start, 0);
      const level = rules.filter(({ y }) => Math.abs(y - baseline) < 2);
      const hasRule = (at: number) => level.some(({ x }) => x > edgeAt(at - 1, 0, 2) && x < edgeAt(at + 1, 0, 0));
      return level.length === 0
        ? line
        : line.replace(/(?<=\w) (?=\w)/g, (space, at: number) => (hasRule(start + at) ? "_" : space));
    };

    const runsOf = (drawn: string, start: number, turn: number) => {
      const line = turn === 0 && rules.length > 0 ? withUnderscores(drawn, start) : drawn;
      const last = start + line.length - 1;
      const [firstSize, font] = [sizeAt(start), fontAt(start)];
      const bold = BOLD_FONT.test(font) && BOLD_FONT.test(fontAt(last));
      const runs: Array<Run> = [];
      let from = 0;
      const endRun = (to: number) => {
        if (to <= from) return;
        const offset = start + from;
        const text = withRaisedDigits(line.slice(from, to), (at) => sizeAt(offset + at)).replace("\uFFFE", "-");
        const [left, right] = [edgeAt(offset, turn, 0), edgeAt(start + to - 1, turn, 2)];
        const size = Math.min(sizeAt(offset), Math.max(sizeAt(start + to - 1), sizeAt(offset + ((to - from) >> 1))));
        runs.push({
          text,
          left: Math.min(left, right),
          right: Math.max(left, right),
          y: baselineAt(offset, turn),
          size,
          bold,
        });
      };
      const gaps = Array.from(line.matchAll(SEPARATOR), ({ 0: separator, index }) => {
        const next = index + separator.length;
        const isLeader = separator.length >= 4 && separator.trim() !== "";
        const width = isLeader
          ? Infinity
          : (edgeAt(start + next, turn, 0) - edgeAt(start + index - 1, turn, 2)) / firstSize;
        return { index, next, width };
      });
      // A line that has one wide gap is a row. It is not justified, so a gap well over a space also ends a cell.
      const isRow = !FIXED_FONT.test(font) && gaps.some(({ width }) => width > CELL_GAP);
      for (const { index, next, width } of gaps) {
        const isAfterDigit = /\d/.test(line.charAt(index - 1));
        const endsCell =
          width > (isRow ? ROW_GAP : CELL_GAP) ||
          (width > FIGURE_GAP && /^[\d%)]\s+[\d($-]/.test(line.slice(index - 1, next + 1))) ||
          (drawsSpaces && width > (isAfterDigit ? 0 : WORD_GAP) && isAdded(start + index));
        if (!endsCell) continue;
        endRun(index);
        from = next;
      }
      endRun(line.length);
      return runs;
    };

    const lines = Array.from(all.matchAll(LINE), ({ 0: line, index }) => ({
      text: line.trimEnd(),
      index,
      turn: turnAt(index),
    }));
    const amounts = [0, 1, 2, 3].map((turn) =>
      lines.reduce((sum, line) => sum + (line.turn === turn ? line.text.length : 0), 0),
    );
    const upright = amounts.indexOf(Math.max(...amounts));
    return {
      runs: lines.flatMap(({ text, index, turn }) => (turn === upright ? runsOf(text, index, turn) : [])),
      /** Text that does not run the way that most of the page does, such as a watermark or the label of an axis. */
      angled: lines.flatMap(({ text, turn }) => (turn === upright ? [] : [text.replace("\uFFFE", "-")])),
    };
  };
};
