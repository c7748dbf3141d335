import { leading, textBytes } from "../reply/cut.ts";

export interface UnreadFile {
  readonly path: string;
  readonly reason: string;
}

/** The files that were not read, or not wholly, for one reason. `count` is there when `files` is only the start of them. */
export interface UnreadGroup {
  readonly reason: string;
  readonly files: ReadonlyArray<string>;
  readonly count?: number | undefined;
}

/** The share of a reply that the names may take. A larger `max_bytes` names more. */
const NAMES_SHARE = 0.2;

export const unreadFacts = (files: ReadonlyArray<UnreadFile>, budget: number) => {
  const groups = [...Map.groupBy(files, ({ reason }) => reason)];
  const not_read = groups.map(([reason, own]): UnreadGroup => {
    const paths = own.map(({ path }) => path);
    const named = leading(paths, (budget * NAMES_SHARE) / groups.length, textBytes).length || 1;
    return { reason, files: paths.slice(0, named), count: named < paths.length ? paths.length : undefined };
  });
  return not_read.length > 0 ? { not_read } : {};
};

export const unreadLines = (groups: ReadonlyArray<UnreadGroup>) =>
  groups.map(({ reason, files, count = files.length }) => {
    const more = count > files.length ? ` and ${count - files.length} more` : "";
    return `Not read: ${files.join(", ")}${more}: ${reason.replace(/^is /, "")}`;
  });
