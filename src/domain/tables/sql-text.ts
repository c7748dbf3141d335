export const literal = (text: string) => `'${text.replaceAll("'", "''").replaceAll("\0", " ")}'`;

export const identifier = (name: string) => `"${name.replaceAll('"', '""')}"`;

/** A file's or a sheet's name as SQL can write it with no quotes. */
export const tableName = (name: string) =>
  name
    .normalize("NFC")
    .replace(/[^\p{L}\p{M}\p{N}_]+/gu, "_")
    .replace(/^_+|_+$/g, "") || "t";

/** Numbers a name that it has given before. SQL ignores letter case, so its names differ by more than that. */
export const namer = () => {
  const repeats = new Map<string, number>();
  return (base: string) => {
    let name = base;
    for (let repeat = repeats.get(base.toLowerCase()) ?? 1; repeats.has(name.toLowerCase());) {
      repeats.set(base.toLowerCase(), ++repeat);
      name = `${base}_${repeat}`;
    }
    repeats.set(name.toLowerCase(), 1);
    return name;
  };
};
