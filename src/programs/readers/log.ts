export { reader } from "./text.ts";
