import { serialDate } from "../cells/dates.ts";
import type { Files } from "../../office/package.ts";
import { elements } from "../../office/xml.ts";

/** Turns the number that a cell stores into its text. */
export type NumberStyle = (stored: string) => string;

/** A spreadsheet shows this many, and stores 19.99 as 19.989999999999998. */
const SIGNIFICANT_DIGITS = 15;
const DAYS_FROM_1900_TO_1904 = 1462;
const LAST_SERIAL_DAY = 2_958_465;
/** The numbered formats of ECMA-376 that are dates or times, East Asia's included. */
const BUILT_IN_DATES = /^(?:1[4-9]|2[0-27-9]|3[0-6]|4[57]|5[0-8])$/;

const plain: NumberStyle = (stored) =>
  stored.length <= SIGNIFICANT_DIGITS || /^-?\d+$/.test(stored)
    ? stored
    : String(Number(Number(stored).toPrecision(SIGNIFICANT_DIGITS)));

const date =
  (is1904: boolean): NumberStyle =>
  (stored) => {
    const days = Number(stored);
    if (!(days >= 0 && days <= LAST_SERIAL_DAY)) return plain(stored);
    if (days < 1) return serialDate(days).slice(11) || "00:00:00";
    // Spreadsheets count a 29 February 1900, which never was.
    return serialDate(days + (is1904 ? DAYS_FROM_1900_TO_1904 : days < 60 ? 1 : 0));
  };

/** `00000` shows the postcode 501 as 00501. */
const padded =
  (pattern: string): NumberStyle =>
  (stored) => {
    const width = pattern.replaceAll("-", "").length;
    if (!/^\d+$/.test(stored) || stored.length > width) return plain(stored);
    const digits = stored.padStart(width, "0");
    let at = 0;
    return pattern.replaceAll("0", () => digits.charAt(at++));
  };

const styleOf = (id: string, code: string | undefined, is1904: boolean) => {
  if (code === undefined) return BUILT_IN_DATES.test(id) ? date(is1904) : plain;
  const pattern = code.replaceAll("\\-", "-");
  if (/^0[0-]+$/.test(pattern)) return padded(pattern);
  const isDuration = /\[(?:h+|m+|s+)\]/i.test(code);
  const symbols = code.slice(0, 255).replace(/"[^"]*"|\[[^\]]*\]|[\\_*]./g, "");
  return /[ydhsm]/i.test(symbols) && !isDuration ? date(is1904) : plain;
};

/** The style of each index that a cell can name. */
export const numberStyles = (files: Files, path: string, is1904: boolean) => {
  const codes = new Map(
    elements(files(path), "numFmt", "numFmts").map(({ numFmtId, formatCode }) => [numFmtId, formatCode]),
  );
  const styles = elements(files(path), "xf", "cellXfs").map(({ numFmtId = "0" }) =>
    styleOf(numFmtId, codes.get(numFmtId), is1904),
  );
  return (index: string | undefined) => styles[Number(index)] ?? plain;
};

/** Text as a cell of CSV on one line, so that line numbers stay row numbers. */
export const csvCell = (stored: string) => {
  const text = stored
    .replace(/_x([\da-f]{4})_/gi, (_, code: string) => String.fromCharCode(Number.parseInt(code, 16)))
    .replace(/[\r\n]+/g, " ");
  return /[",]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
};

/** Gathers a cell's or a shared string's text: its value and its runs, without the phonetic guides of Japanese. */
export const textGatherer = () => {
  let text = "";
  let [isText, isGuide] = [false, false];
  return {
    open(name: string) {
      isText = name === "t" || name === "v";
      isGuide ||= name === "rPh";
    },
    text: (piece: string) => void (isText && !isGuide && (text += piece)),
    close(name: string) {
      isText = false;
      isGuide &&= name !== "rPh";
    },
    take() {
      const whole = text;
      text = "";
      return whole;
    },
  };
};
