// What git is asked to print of a commit. It stands apart so that a server's first call does not load the parser of commits.

export const LOG_FORMAT = "%x00%h%x00%as%x00%p%x00%s%x00%b%x00";
export const FIELDS = LOG_FORMAT.split("%x00").length - 1;
