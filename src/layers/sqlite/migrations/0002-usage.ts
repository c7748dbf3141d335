export const usage: ReadonlyArray<string> = [];
