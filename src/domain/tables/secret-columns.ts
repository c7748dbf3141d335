import { MASK } from "../secrets/mask.ts";
import type { Row } from "./row.ts";

const SECRET_NAME =
  /(?:pass(?:word|wd|phrase)(?:[ _-]?hash)?|\bpwd|secret|(?:api|access|secret|private)[ _-]?key|(?:api|access|auth|refresh|session)[ _-]?token)$/i;

/** In a table the name that gives a secret away is lines above it, where no pattern over the row can see it. */
export const isSecretColumn = (name: string) => SECRET_NAME.test(name);

/** Gives a row's text with LF line ends and without the cells of secret columns. */
export const rowQuoter = (names: ReadonlyArray<{ readonly name: string; readonly index: number }>) => {
  const secret = names.filter(({ name }) => isSecretColumn(name));
  return ({ cells, text }: Row) =>
    secret
      .map(({ index }) => cells[index]?.trim() ?? "")
      .filter((cell) => cell !== "")
      .flatMap((cell) => [cell.replaceAll('"', '""'), JSON.stringify(cell).slice(1, -1), cell])
      .reduce((masked, spelling) => masked.replaceAll(spelling, spelling.replace(/[^\r\n]+/g, MASK)), text)
      .replaceAll("\r\n", "\n");
};
