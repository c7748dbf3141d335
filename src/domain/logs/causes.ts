import { bodyOf } from "./classify.ts";
import { shapeOf } from "./cues.ts";

/** A file with a line number, a linter's `line:column`, or the test that a one-line report names. */
const PLACE = /(?<!\S)\S*\.\w+[:(]\[?\d+(?:[:,]\d+)?[)\]]?|^\d+:\d+|^(?:FAILED|ERROR) \S+ - /g;
const QUOTED = /'[^']*'|"[^"]*"|`[^`']*[`']|‘[^’]*’|(?<!\S)\S*[/\\]\S*/g;

/** Equal for one message at different places and with different numbers. */
export const causeKey = (text: string) => shapeOf(bodyOf(text).replace(PLACE, "").replace(/\s+/g, " "));

/** Equal for messages that differ only in the names that they quote. */
export const familyKey = (text: string) => causeKey(bodyOf(text).replace(QUOTED, ""));
