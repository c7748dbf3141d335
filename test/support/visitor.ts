import type { Browser, BrowserContextOptions } from "playwright-core";
import { expect } from "vitest";
import { PATIENTLY } from "./dashboard.ts";

/** Gives what opens a link. Closing its tab fails the test if the page threw, broke its content policy or asked another origin for anything. */
export const visitor =
  (browser: Browser) =>
  async (link: string, options: BrowserContextOptions = {}) => {
    const context = await browser.newContext(options);
    const page = await context.newPage();
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on(
      "console",
      (message) => /Content Security Policy|Trusted/.test(message.text()) && faults.push(message.text()),
    );
    page.on(
      "request",
      (request) => new URL(request.url()).origin !== new URL(link).origin && faults.push(request.url()),
    );
    await page.goto(link);
    const card = (name: string | RegExp) => page.getByRole("region", { name });
    return {
      page,
      card,
      shows: (name: string | RegExp, text: RegExp) =>
        expect.poll(() => card(name).innerText(), PATIENTLY).toMatch(text),
      go: (name: string) => page.getByRole("link", { name }).click(),
      async [Symbol.asyncDispose]() {
        await context.close();
        expect(faults).toEqual([]);
      },
    };
  };
