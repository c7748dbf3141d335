import PostalMime, { type Address } from "postal-mime";
import { escaped, numberedParts } from "./converted.ts";
import type { Part } from "./part.ts";

const nameOf = ({ name, address, group }: Address): string =>
  group ? `${name}: ${group.map(nameOf).join(", ")}` : name ? `${name} <${address}>` : (address ?? "");

/** A mail's headers and its decoded text. Attachments are named, and not read. */
export const readMail = async (bytes: Uint8Array): Promise<ReadonlyArray<Part>> => {
  const mail = await PostalMime.parse(Uint8Array.from(bytes));
  const headers = {
    From: mail.from && nameOf(mail.from),
    To: mail.to?.map(nameOf).join(", "),
    Cc: mail.cc?.map(nameOf).join(", "),
    Date: mail.headers.find(({ key }) => key === "date")?.value,
    Subject: mail.subject,
    "[attachments, not read]": mail.attachments.map(({ filename, mimeType }) => filename ?? mimeType).join(", "),
  };
  const { parts, add } = numberedParts();
  add((onLine) => {
    for (const [name, value] of Object.entries(headers)) if (value) onLine(`<p>${escaped(`${name}: ${value}`)}</p>`);
  }, "Headers");
  // The HTML form has the tables, and the plain one is often only a pointer to it.
  const body = mail.html ?? `<pre>${escaped(mail.text ?? "")}</pre>`;
  add((onLine) => body.split(/\r?\n/).forEach((line) => onLine(line)));
  return parts;
};
