/** What `git_range` asks for. A revision in it is a name that git has yet to resolve. */
export type GitRange =
  | { readonly kind: "working" }
  | { readonly kind: "staged" }
  | { readonly kind: "branch"; readonly name: string }
  | { readonly kind: "commit"; readonly name: string }
  | { readonly kind: "between"; readonly from: string; readonly to: string; readonly fromMergeBase: boolean };

export const RANGE_FORMS = "working, staged, a branch, A..B, A...B or COMMIT^!";

/** Gives nothing for text that git could take for an option, or that no revision can hold. */
export const parseGitRange = (given: string): GitRange | undefined => {
  // `A B` means to git diff what `A..B` does.
  const text = given
    .trim()
    .replace(/^([^\s{:]+) +(?=\S+$)/, (pair, from: string) => (from.includes("..") ? pair : `${from}..`));
  if (text === "" || text === "working") return { kind: "working" };
  if (text === "staged") return { kind: "staged" };
  if (/(?:^|\.\.)[-^]|\p{Cc}/u.test(text)) return undefined;
  if (text.endsWith("^!")) return { kind: "commit", name: text.slice(0, -2) };
  const dots = /\.{2,3}/.exec(text);
  if (!dots) return { kind: "branch", name: text };
  const [from, to] = [text.slice(0, dots.index), text.slice(dots.index + dots[0].length)];
  return { kind: "between", from: from || "HEAD", to: to || "HEAD", fromMergeBase: dots[0].length === 3 };
};
