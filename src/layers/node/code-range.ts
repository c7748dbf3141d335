/** V8 would reserve 512 MB for each thread's compiled code, and that counts against a cap on the process's memory. */
export const CODE_RANGE_MB = 32;
