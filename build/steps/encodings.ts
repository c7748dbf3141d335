import { cpSync } from "node:fs";

/** The detector of encodings. It is a file of its own, so that it can be loaded late and yet synchronously. */
export default () => cpSync("node_modules/jschardet/build/index.cjs", "dist/assets/jschardet.cjs");
