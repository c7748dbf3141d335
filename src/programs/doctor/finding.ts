/** A warning leaves the bridge working; an error does not. The detail of either ends with its fix. */
export interface Finding {
  readonly check: string;
  readonly status: "ok" | "warning" | "error";
  readonly detail: string;
}

const finding =
  (status: Finding["status"]) =>
  (check: string, detail: string): Finding => ({ check, status, detail });

export const ok = finding("ok");
export const warning = finding("warning");
export const error = finding("error");

/** The problems that were found, or else `fine`. */
export const problemsOr = (fine: Finding, problems: ReadonlyArray<Finding | false | undefined>) => {
  const found = problems.filter((problem) => typeof problem === "object");
  return found.length > 0 ? found : [fine];
};
