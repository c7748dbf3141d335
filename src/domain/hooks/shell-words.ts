export type Shell = "posix" | "powershell";

const PLAIN = { posix: /^[\w@%+:,./-]+$/, powershell: /^(?!--$)[\w:\\./-]+$/ };

const quote = (word: string, shell: Shell) => {
  if (PLAIN[shell].test(word)) return word;
  // PowerShell takes the typographic single quotes for quotes too.
  return `'${shell === "posix" ? word.replaceAll("'", `'\\''`) : word.replace(/['\u2018-\u201b]/g, "$&$&")}'`;
};

/** A line that makes `shell` run exactly these words. */
export const commandLine = (words: ReadonlyArray<string>, shell: Shell) => {
  const line = words.map((word) => quote(word, shell)).join(" ");
  return shell === "powershell" && line.startsWith("'") ? `& ${line}` : line;
};

const MAX_COMMAND_CHARS = 4000;

/** Characters that a shell gives no meaning to, outside quotes and inside each kind. Globs expand alike after a prefix. */
const WORD = {
  posix: /^(?:[\p{L}\d_@%+=:,./*-]|'[^']*'|"[^"$`\\!]*")+$/u,
  powershell: /^(?:[\p{L}\d_+=:./\\*-]+|'[^'"\u2018-\u201e]*'|"[^"$`\u2018-\u201e]*")$/u,
};

/** The words of one plain command. Nothing for a pipe, list, redirection, substitution or anything else uncertain. */
export const simpleWords = (command: string, shell: Shell) => {
  if (command.length > MAX_COMMAND_CHARS || /[^\P{Cc}\t]/u.test(command)) return undefined;
  const words = command.match(/(?:'[^']*'|"[^"]*"|[^ \t])+/g) ?? [];
  if (!words.every((word) => WORD[shell].test(word))) return undefined;
  return words.map((word) => word.replace(/'([^']*)'|"([^"]*)"/g, "$1$2"));
};
