import { existsSync, readdirSync } from "node:fs";
import { join, parse, sep } from "node:path";

/** A name as a person or a model types it: plain spaces and quotes, and accents in one form. */
const asTyped = (name: string) =>
  name
    .normalize("NFKC")
    .replace(/\p{Cf}/gu, "")
    .replace(/[\u2018\u2019]/g, "'")
    .replace(/[\u201c\u201d]/g, '"')
    .replace(/\p{Pd}/gu, "-");

const namesIn = (folder: string) => {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
};

/**
 * An absolute path as the disk spells it, if exactly one name looks the same. For example, macOS writes a narrow
 * no-break space before the `AM` of a screenshot's name.
 */
export const asOnDisk = (path: string) => {
  let found = parse(path).root;
  for (const name of path.slice(found.length).split(sep)) {
    const typed = asTyped(name);
    const [spelt, rival] = existsSync(join(found, name))
      ? [name]
      : namesIn(found).filter((each) => asTyped(each) === typed);
    if (spelt === undefined || rival !== undefined) return undefined;
    found = join(found, spelt);
  }
  return existsSync(found) ? found : undefined;
};
