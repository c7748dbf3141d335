/** A small function, and the edit that breaks it. Written and labelled by a model. */
export interface Bug {
  readonly name: string;
  readonly extension: string;
  readonly right: string;
  readonly wrong: string;
}

/** In `source`, `«right¦wrong»` marks the edit. */
export const bug = (name: string, extension: string, source: string): Bug => {
  const version = (side: string) => `${source.trim().replace(/«([^¦]*)¦([^»]*)»/g, side)}\n`;
  return { name, extension, right: version("$1"), wrong: version("$2") };
};
