/** A progress bar, unlike a file with CR line ends, starts with a CR or stands among lines that end in LF. */
const hasCrLineEnds = (head: string) => !head.slice(0, -1).includes("\n") && head.indexOf("\r") > 0;

/** Takes the chunks of one text in turn, and puts LF for CR if its lines end in a bare CR. */
export const lineEndMender = () => {
  let crEnds: boolean | undefined;
  return (chunk: string) => {
    crEnds = crEnds === undefined ? hasCrLineEnds(chunk) : crEnds && !chunk.includes("\n");
    return crEnds ? chunk.replace(/\r\n?/g, "\n") : chunk;
  };
};

export const mendLineEnds = (text: string) => lineEndMender()(text);
