import { expect, it } from "vitest";
import { asksForSummary, withoutFraming } from "../../../src/domain/text/question.ts";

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
])("%s asks for the whole", (task) => expect(asksForSummary({ task, terms: [] })).toBe(true));

it.each([
  "resume",
  "How to resume?",
  "Résume la garantie",
  "总结退款政策",
  "Summarize the conclusions",
  "Summarize section 3",
  "Analyze the risks",
])("%s has a subject", (task) => expect(asksForSummary({ task, terms: [] })).toBe(false));

it.each([
  ["Summarize this project", true],
  ["Give a high level overview of the repo", true],
  ["Document", false],
  ["Explain the report", false],
  ["Summarize the code for retries", false],
])("in code, %s asks for the whole: %s", (task, expected) =>
  expect(asksForSummary({ task, terms: [] }, "code")).toBe(expected),
);

it("drops framing words, and keeps the names that start like them", () => {
  expect(withoutFraming("Check changes to checkout and findUser", "diff").trim()).toBe("to checkout and findUser");
});
