import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import axe from "axe-core";
import { chromium, type Page } from "playwright-core";

const NAMES = ["chromium", "chromium-browser", "google-chrome"];

export function browserPath() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const found = NAMES.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
  if (!found) throw new Error(`None of ${NAMES.join(", ")} is on PATH.`);
  return found;
}

const OFFLINE = ["--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"];

export const launchBrowser = (options: Parameters<typeof chromium.launch>[0] = {}) =>
  chromium.launch({ executablePath: browserPath(), args: ["--disable-gpu", "--no-first-run", ...OFFLINE], ...options });

/** The rules of axe that the page breaks as it stands, with where. The debugger puts axe in, so the content policy stays on. */
export async function axeViolations(page: Page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate<axe.AxeResults>("axe.run({ preload: false })");
  return violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`));
}
