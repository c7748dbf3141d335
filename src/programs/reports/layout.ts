/** Text from a file or a model cannot move the cursor or recolour the terminal. */
// oxlint-disable-next-line no-control-regex
export const printable = (text: string) => text.replace(/[\u0000-\u0008\u000b-\u001f\u007f-\u009f]/g, "\uFFFD");

/** Rows as aligned columns. A column of numbers is aligned to the right. */
export const columns = (rows: ReadonlyArray<ReadonlyArray<string>>) => {
  const layouts = (rows[0] ?? []).map((_, at) => {
    const cells = rows.map((row) => row[at] ?? "");
    const numeric = cells.length > 1 && cells.slice(1).every((cell) => /^(?:-?[\d,.]+(?: ?\S{1,3})?|-|)$/.test(cell));
    return { numeric, width: Math.max(...cells.map((cell) => cell.length)) };
  });
  const line = (row: ReadonlyArray<string>) =>
    layouts
      .map(({ numeric, width }, at) => (row[at] ?? "")[numeric ? "padStart" : "padEnd"](width))
      .join("  ")
      .trimEnd();
  return printable(rows.map(line).join("\n"));
};

const UNITS = ["B", "KB", "MB", "GB", "TB"];

export const byteSize = (bytes: number) => {
  const power = Math.min(UNITS.length - 1, Math.floor(Math.log10(Math.max(1, Math.abs(bytes))) / 3));
  return `${power === 0 ? bytes : (bytes / 1000 ** power).toFixed(1)} ${UNITS[power]}`;
};
