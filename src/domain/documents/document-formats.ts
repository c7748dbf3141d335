import { extensionOf } from "../text/formats.ts";

/** The formats whose bytes are not their text, by extension. */
const PACKED = {
  pdf: "pdf",
  png: "picture",
  jpg: "picture",
  jpeg: "picture",
  docx: "docx",
  docm: "docx",
  pptx: "pptx",
  pptm: "pptx",
  ppsx: "pptx",
  odt: "odt",
  odp: "odp",
  eml: "eml",
} as const;
export type PackedFormat = (typeof PACKED)[keyof typeof PACKED];

const packedFormats = new Map(Object.entries(PACKED));

export const packedFormatOf = (path: string) => packedFormats.get(extensionOf(path));

const convert = (to: string) => `Save it as ${to.toUpperCase()}, or run: soffice --headless --convert-to ${to} FILE`;

/** Formats that are not read: their extensions, their name, and the way out. */
const REFUSED = [
  ["doc", "a Word 97 document", convert("docx")],
  ["rtf", "an RTF document", convert("docx")],
  ["wpd wps pages", "a word processor's own file", convert("docx")],
  ["ppt pps", "a PowerPoint 97 presentation", convert("pptx")],
  ["xls xlsb numbers", "a workbook in an old or private format", convert("xlsx")],
  ["odg vsd vsdx", "a drawing", convert("pdf")],
  ["msg pst ost", "Outlook's own mail file", "Save the message as EML or PDF."],
  ["epub mobi azw3 djvu xps oxps chm", "a book or print file", "Convert it to PDF."],
  [
    "tif tiff heic heif webp avif gif bmp",
    "a picture in a format that OCR does not take",
    "Convert it to PNG, JPEG or PDF.",
  ],
  ["rar", "an archive", "Unpack it, and name the folder."],
] as const;

/** Why a file of this name is not read, as the end of a sentence that starts with the name. */
export const refusalOf = (path: string) => {
  const extension = extensionOf(path);
  const refused = REFUSED.find(([extensions]) => extensions.split(" ").includes(extension));
  return refused && `is ${refused[1]} (.${extension}), which is not read. ${refused[2]}`;
};
