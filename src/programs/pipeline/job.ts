import type { Effect } from "effect";
import type { Prompt } from "../../domain/model/prompts.ts";
import type { Answer } from "../../domain/reply/answer.ts";
import type { Passage, Range } from "../../domain/reply/passage.ts";
import type { Query, Selection } from "../../domain/reply/selection.ts";
import type { Format } from "../../domain/text/formats.ts";
import type { CodeHistory } from "../../services/code-history.ts";
import type { CodeIndex } from "../../services/code-index.ts";
import type { Extractor } from "../../services/documents.ts";
import type { Fs, InputError, Source } from "../../services/fs.ts";
import type { Git } from "../../services/git.ts";
import type { ChatError } from "../../services/ollama.ts";
import type { Outliner } from "../../services/outliner.ts";
import type { Settings } from "../../services/settings.ts";
import type { Tables } from "../../services/tables.ts";

export type ReadServices = Settings | Fs | CodeIndex | CodeHistory | Outliner | Git | Extractor | Tables;

export type Read<A> = Effect.Effect<A, InputError, ReadServices>;

/** One attempt means one model, however many times `chat` is called. */
export interface Attempt {
  readonly task: string;
  /** With its secrets masked. */
  readonly selection: Selection;
  /** How many characters of source text one prompt may hold. */
  readonly promptChars: number;
  /** This is one batch of a `thorough` call, which wants every finding and not only the best. */
  readonly exhaustive: boolean;
  /** Masks the prompt, asks the chosen model and decodes its answer. */
  readonly chat: <A>(prompt: Prompt<A>) => Effect.Effect<A, ChatError>;
  /** Offers what has been found so far to a caller who cannot wait for the end. */
  readonly publish: (partial: Answer) => Effect.Effect<void>;
}

/** How a model is put to work on a selection. Failing with `AttemptFailed` escalates. */
export type Strategy = (attempt: Attempt) => Effect.Effect<Answer, ChatError | InputError, ReadServices>;

export interface Reading extends Selection {
  /** Replaces the tool's strategy, for a format that needs its own. */
  readonly ask?: Strategy | undefined;
  /** The whole answer, where code has worked it out, so that no model is asked. */
  readonly settled?: string | undefined;
}

/** What the pipeline knows of one format. */
export interface Reader {
  select(source: Source, query: Query): Read<Reading>;
  /** For a format whose files are best read together, as code that calls across them. */
  selectAll?(sources: ReadonlyArray<Source>, query: Query): Read<Reading>;
  /** The part that `expand` was asked for, in order. Without this, the source's own lines. */
  slice?(source: Source, range: Range): Read<ReadonlyArray<Passage>>;
}

export interface Input {
  readonly source: Source;
  readonly format: Format;
}

/** A reading tool's call, ready for the pipeline. `expand` builds it again from the same arguments. */
export interface Job {
  readonly task: string;
  /** What the call named. Their versions tell `expand` and the cache that something has changed. */
  readonly inputs: ReadonlyArray<Input>;
  /** The folders that it searches, as absolute paths. */
  readonly folders?: ReadonlyArray<string>;
  read(query: Query): Read<Reading>;
  readonly ask: Strategy;
}
