// Text pasted from an editor, a word processor or a web page.

import { expect, type Page } from "@playwright/test";
import { button, editor, output, status, test } from "./fixtures.js";

async function pasteAndRun(page: Page, text: string): Promise<void> {
  await editor(page).press("ControlOrMeta+a");
  await editor(page).evaluate((element, text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    element.dispatchEvent(new ClipboardEvent("paste", { clipboardData, cancelable: true }));
  }, text);
  await button(page, "Run").click();
}

test("a file from Windows runs", async ({ page }) => {
  await pasteAndRun(page, '\ufeff#!/usr/bin/env ny\r\n;; été\r\n\tprint("é", """a\r\nb""".len)');
  await expect(output(page)).toHaveText("é 3");
  await expect(status(page)).toHaveText("Finished");
});

test("smart quotes and non-breaking spaces are named", async ({ page }) => {
  await pasteAndRun(page, "print(“a”)");
  await expect(output(page)).toContainText("a smart quote");
  await pasteAndRun(page, "print(1,\u00a02)");
  await expect(output(page)).toContainText("a non-breaking space");
});
