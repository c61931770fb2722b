// The built site, served from a sub-path.

import { test as base, expect, type Page } from "@playwright/test";
import { serve } from "../../web/tests/server.js";

export const test = base.extend<object, { site: string }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from it.
  site: [({}, use) => serve(new URL("../dist", import.meta.url), use), { scope: "worker" }],
  async page({ page, site }, use) {
    await page.goto(site);
    await expect(status(page)).toHaveText("Ready");
    await use(page);
  },
});

export const editor = (page: Page) => page.getByRole("textbox", { name: "Program" });
export const output = (page: Page) => page.getByRole("log");
export const status = (page: Page) => page.getByRole("status");
export const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });

export async function enter(page: Page, program: string): Promise<void> {
  await editor(page).press("ControlOrMeta+a");
  await page.keyboard.insertText(`use std.core\n${program}`);
}

export async function run(page: Page, program: string): Promise<void> {
  await enter(page, program);
  await button(page, "Run").click();
}

export async function addFile(page: Page, name: string, text: string): Promise<void> {
  await button(page, "Add a file").click();
  await page.getByLabel("File name").fill(name);
  await button(page, "Save").click();
  await expect(button(page, name)).toHaveAttribute("aria-current", "true");
  await editor(page).fill(text);
}
