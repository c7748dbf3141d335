import type { Engine } from "./engine.ts";

/** FPDF_ANNOT_FREETEXT and FPDF_ANNOT_WIDGET. */
const [TEXT_BOX, FIELD] = [3, 20];
/** FPDF_FORMFLAG_TEXT_PASSWORD. */
const PASSWORD = 1 << 13;
/** An FPDF_FORMFILLINFO of version 1 with no callbacks, so that nothing in a form can act. */
const INERT_FORM = Uint8Array.from({ length: 256 }, (_, at) => Number(at === 0));

/** What was filled in or typed onto a document's pages. A viewer shows it, but it is no part of a page's own text. */
export const openEntries = ({ api, stringOf, store }: Engine, document: number) => {
  const [info, contents] = [store(INERT_FORM), store(Buffer.from("Contents\0"))];
  const form = api.FPDF_GetFormType(document) === 0 ? 0 : api.FPDFDOC_InitFormFillEnvironment(document, info);

  const entryOf = (annotation: number) => {
    const kind = api.FPDFAnnot_GetSubtype(annotation);
    if (kind === TEXT_BOX) return stringOf((...to) => api.FPDFAnnot_GetStringValue(annotation, contents, ...to));
    if (kind !== FIELD || form === 0 || api.FPDFAnnot_GetFormFieldFlags(form, annotation) & PASSWORD) return "";
    const field = (part: "Name" | "AlternateName" | "Value") =>
      stringOf((...to) => api[`FPDFAnnot_GetFormField${part}`](form, annotation, ...to));
    const value = field("Value");
    return value && `${field("AlternateName") || field("Name")}: ${value}`;
  };

  return {
    /** Each once: every button of a group gives the group's value. */
    on: (page: number) => {
      const entries = Array.from({ length: api.FPDFPage_GetAnnotCount(page) }, (_, at) => {
        const annotation = api.FPDFPage_GetAnnot(page, at);
        const entry = entryOf(annotation);
        api.FPDFPage_CloseAnnot(annotation);
        return entry;
      });
      return [...new Set(entries)];
    },
    close() {
      api.FPDFDOC_ExitFormFillEnvironment(form);
      api.free(info);
      api.free(contents);
    },
  };
};
