import { UNREAD_HEADER } from "./headers.ts";
import { quote } from "./paths.ts";

const header = (path: string, mode: string) =>
  `diff --git ${quote(`a/${path}`)} ${quote(`b/${path}`)}\nnew file mode ${mode}\n`;

/** The diff that git would print had the file been added. */
export const newFileDiff = (path: string, content: string, mode = "100644") => {
  if (content === "") return header(path, mode);
  const lines = content.replace(/\n$/, "").split("\n");
  const sides = `--- /dev/null\n+++ ${quote(`b/${path}`)}\n`;
  return `${header(path, mode)}${sides}@@ -0,0 +1,${lines.length} @@\n+${lines.join("\n+")}\n`;
};

export const unreadFileDiff = (path: string, why: string) => `${header(path, "100644")}${UNREAD_HEADER}${why}\n`;
