import { Logger } from "effect";
import { printable } from "../../reports/layout.ts";

/** For a command that speaks to a person at a terminal: no time, level or fiber before each message. */
export const logInSentences = Logger.layer([
  Logger.withConsoleError(Logger.make(({ message }) => printable(String(message)))),
]);
