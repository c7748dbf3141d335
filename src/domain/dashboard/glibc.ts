import { Buffer } from "node:buffer";

/** How an ELF file's need for GLIBC_2.39 begins: the hash of that name, then 16 bits of flags with none set. */
const STRICT_NEED = Buffer.from("b99196060000", "hex");
const FLAGS_AT = 4;
const VER_FLG_WEAK = 2;

/**
 * Lets the tray's Linux library load on Debian 12 and Ubuntu 22.04. It names glibc 2.39 only for two weak symbols,
 * `pidfd_spawnp` and `pidfd_getpid`, which it does without, but the loader refuses it unless the need is weak too.
 */
export function weakenGlibcNeed(library: Uint8Array) {
  const weakened = Buffer.from(library);
  const need = weakened.indexOf(STRICT_NEED);
  if (need >= 0) weakened.writeUInt16LE(VER_FLG_WEAK, need + FLAGS_AT);
  return weakened;
}
