export const companion: ReadonlyArray<string> = [];
