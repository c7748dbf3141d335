import { Context, type Effect, type Stream } from "effect";
import type { InputError, Source } from "./fs.ts";

export interface Sheet {
  readonly name: string;
  readonly hidden: boolean;
  /** CSV, a line for each row of the sheet. */
  readonly text: Stream.Stream<string>;
}

/** Opens XLSX files, away from the thread that answers the client. */
export class Workbooks extends Context.Service<
  Workbooks,
  { sheets(source: Source): Effect.Effect<ReadonlyArray<Sheet>, InputError> }
>()("lab/Workbooks") {}
