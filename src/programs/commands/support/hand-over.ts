import { programUrl } from "../../../layers/node/package-files.ts";

/** Runs a command's own entry in this process, as if it had been started with `args`, so that nothing else is loaded. */
export const handOverTo = async (command: string, args: ReadonlyArray<string>) => {
  process.argv.splice(2, Infinity, ...args);
  await import(programUrl(command));
};
