export const literal = (text: string) => `'${text.replaceAll("'", "''").replaceAll("\0", " ")}'`;

export const identifier = (name: string) => `"${name.replaceAll('"', '""')}"`;

/** A file's or a sheet's name as SQL can write it with no quotes. */
export const tableName = (name: string) =>
  name
    .normalize("NFC")
    .replace(/[^\p{L}\p{M}\p{N}_]+/gu, "_")
    .replace(/^_+|_+$/g, "") || "t";
