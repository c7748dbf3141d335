import { hash, timingSafeEqual } from "node:crypto";

const LOOPBACK_NAMES = ["127.0.0.1", "localhost"];

export type RequestHeaders = Readonly<Record<string, string | undefined>>;

/**
 * Why a request cannot have come from our own page or a program on this machine, if it cannot.
 * A foreign Host is a rebound DNS name; a foreign Origin is another site's script or form.
 */
export function foreignness({ host = "", origin }: RequestHeaders, port: number) {
  const ours = LOOPBACK_NAMES.map((name) => new URL(`http://${name}:${port}`));
  const addressed = ours.find((url) => url.host === host.toLowerCase());
  if (!addressed) return `The dashboard answers only at 127.0.0.1:${port}.`;
  if (origin !== undefined && origin !== addressed.origin) return "The dashboard answers only its own page.";
  return undefined;
}

const digest = (text: string) => hash("sha256", text, "buffer");

export function bears({ authorization = "" }: RequestHeaders, secret: string) {
  const [, offered = ""] = /^Bearer +(\S+)$/i.exec(authorization) ?? [];
  return timingSafeEqual(digest(offered), digest(secret));
}

const contentPolicy = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "img-src 'self'",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
  "require-trusted-types-for 'script'",
];

/** Sent with every response. */
export const protectiveHeaders = {
  "content-security-policy": contentPolicy.join("; "),
  "cross-origin-resource-policy": "same-origin",
  "referrer-policy": "no-referrer",
  "x-content-type-options": "nosniff",
  "cache-control": "no-store",
};
