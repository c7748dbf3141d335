import { expect, it } from "vitest";
import { asksForGist } from "../../../src/domain/documents/wants-gist.ts";

it.each([
  "Résume ce document",
  "Resuma este PDF",
  "Haz un resumen del informe",
  "Fasse dieses Dokument zusammen.",
  "Riassumi questo documento",
  "Кратко перескажи этот документ",
  "总结一下这个文档",
  "この文書を要約して",
  "Summarize the main points and conclusions",
  "Give me an executive summary",
  "What is this document about?",
  "Analyze this document",
  "Read this and summarize it in 200 words",
  "Provide a detailed, comprehensive summary of all sections",
  "What are the key takeaways?",
])("%s asks for the whole", (task) => expect(asksForGist({ task, terms: [] })).toBe(true));

it.each([
  "resume",
  "How to resume?",
  "Résume la garantie",
  "总结退款政策",
  "Summarize the conclusions",
  "Summarize section 3",
  "Analyze the risks",
])("%s has a subject", (task) => expect(asksForGist({ task, terms: [] })).toBe(false));
