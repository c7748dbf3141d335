import { maskSecrets } from "../secrets/mask.ts";
import { clip } from "./cut.ts";

const MAX_REASON_BYTES = 700;

/** An error's message as a caller may see it. It can quote their input, of any length. */
export const safeReason = (reason: string, detail?: string) =>
  clip(maskSecrets(reason), MAX_REASON_BYTES) + (detail ? `\n${maskSecrets(detail)}` : "");
