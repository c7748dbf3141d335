import { Context, type Effect, Schema, type Stream } from "effect";

/** The caller's input cannot be used. The message names the cause and, where there is one, the fix. */
export class InputError extends Schema.TaggedError<InputError>()("InputError", {
  message: Schema.String,
  /** Lines that the next try needs, such as a table's columns. They are not cut as short as the message. */
  detail: Schema.optionalKey(Schema.String),
  cause: Schema.optionalKey(Schema.Defect()),
}) {}

/** Something to read: a file, or text that came with the call. */
export interface Source {
  /** As evidence names it; absent for inline text. */
  readonly path: string | undefined;
  /** Absent for inline text. */
  readonly absolute: string | undefined;
  readonly size: number;
  /** Differs whenever the content may: a file's identity, size and times, or a hash of inline text. */
  readonly version: string;
  /** Epoch milliseconds; 0 for inline text. */
  readonly modifiedAt: number;
  /** The decoded text in chunks, gunzipped if need be, with LF for bare CR line ends. Fails on a binary file. Each run reads from the start. */
  readonly text: Stream.Stream<string, InputError>;
  /** Once `text` has been read: a note for the reply, if its encoding was a close guess. */
  readonly doubt?: () => string | undefined;
  /** The whole content as it is stored. Check `size` first. */
  readonly bytes: Effect.Effect<Uint8Array, InputError>;
}

/** A readable file or folder, with links resolved. */
export interface Place {
  readonly root: string;
  /** Relative to `root`, with forward slashes; empty for the root itself. Absolute for a file outside the roots. */
  readonly path: string;
  readonly absolute: string;
  readonly kind: "file" | "folder";
}

/** The user's files. Only the roots, `allowed_paths` and an agent's own output can be read, and never a secret file. */
export class Fs extends Context.Service<
  Fs,
  {
    /** The project's folders: `source_root`, else the client's roots, else the working directory. Never a home folder or a disk. */
    readonly roots: Effect.Effect<ReadonlyArray<string>, InputError>;
    /** The first of those folders as it was given, which tells one project from another. */
    readonly origins: Effect.Effect<ReadonlyArray<string>>;
    /** A relative path is tried against each root in turn, then against `allowed_paths`. */
    locate(path: string): Effect.Effect<Place, InputError>;
    /** The same for a place to search, which must lie inside a root or `allowed_paths`. */
    searchable(path: string): Effect.Effect<Place, InputError>;
    open(path: string): Effect.Effect<Source, InputError>;
  }
>()("lab/Fs") {}
