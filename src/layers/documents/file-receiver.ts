// The worker's side of reader-process.ts. It loads no Effect.

export interface DocumentFile {
  /** Equal for equal `bytes`. */
  readonly key: string;
  readonly bytes: Uint8Array;
}

/** `receive` is a job, and the other jobs are about the file that was received last. */
export const fileReceiver = () => {
  let file: DocumentFile = { key: "", bytes: new Uint8Array() };
  let filled = 0;
  return {
    current: () => file,
    /** Gives the number of bytes that have arrived. */
    receive: ({ key, size, piece }: { readonly key: string; readonly size: number; readonly piece?: Uint8Array }) => {
      if (key !== file.key) [file, filled] = [{ key, bytes: new Uint8Array(size) }, 0];
      if (piece) file.bytes.set(piece, filled);
      return (filled += piece?.length ?? 0);
    },
  };
};

export type Receiving = Pick<ReturnType<typeof fileReceiver>, "receive">;
