import { fileURLToPath } from "node:url";

/** A file that the build put in dist/assets. */
export const assetPath = (name: string) => fileURLToPath(import.meta.resolve(`#assets/${name}`));

/** The bundle of a NAME.worker.ts under src. */
export const workerPath = (name: string) => fileURLToPath(import.meta.resolve(`#workers/${name}`));

/** The script that starts src/programs/commands/NAME.ts. */
export const programUrl = (name: string) => import.meta.resolve(`#programs/${name}`);

export const programPath = (name: string) => fileURLToPath(programUrl(name));

/** A file of the package by its path from the package's root, such as "profiles/starter.toml". */
export const packagePath = (path: string) => fileURLToPath(new URL(path, import.meta.resolve("#package")));
