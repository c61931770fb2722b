// Gives tests the built package inside Chromium.

import {
  test as base,
  type JSHandle,
  type Page,
  type Worker as PageWorker,
} from "@playwright/test";
import { serve } from "./server.js";

export type Package = typeof import("nytrix");

export interface Fixtures {
  /** The package in a new page. It has not loaded the compiler yet. */
  fresh: JSHandle<Package>;
}

export interface SharedFixtures {
  /** The address of the package's folder. */
  site: string;
  /** The package in a page that many tests share, as a long-lived editor would use it. */
  nytrix: JSHandle<Package>;
}

export const test = base.extend<Fixtures, SharedFixtures>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from it.
  site: [({}, use) => serve(new URL("..", import.meta.url), use), { scope: "worker" }],
  nytrix: [
    async ({ browser, site }, use) => use(await importPackage(await browser.newPage(), site)),
    { scope: "worker" },
  ],
  fresh: async ({ page, site }, use) => use(await importPackage(page, site)),
});

/** A worker has the smallest stack. In a new one, the compiler's code is not yet optimized. */
export async function newWorker(page: Page, site: string): Promise<PageWorker> {
  await page.goto(`${site}tests/page.html`);
  const started = page.waitForEvent("worker");
  await page.evaluateHandle((url) => new Worker(url, { type: "module" }), `${site}dist/index.js`);
  return started;
}

async function importPackage(page: Page, site: string): Promise<JSHandle<Package>> {
  await page.goto(`${site}tests/page.html`);
  return page.evaluateHandle((url): Promise<Package> => import(url), `${site}dist/index.js`);
}
