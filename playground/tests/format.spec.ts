// The Format button and its keys.

import { expect, type Page } from "@playwright/test";
import { button, enter, status, test } from "./fixtures.js";

const lines = (page: Page) => page.locator(".cm-line").allTextContents();

test("formatting keeps the cursor in its place, and can be undone", async ({ page }) => {
  await enter(page, 'fn f(){\nprint( "😀" ,\n[\n1,23])}');
  for (let step = 0; step < 4; step++) await page.keyboard.press("ArrowLeft");
  const typed = await lines(page);
  await page.keyboard.press("Shift+Alt+KeyF");
  await expect(status(page)).toHaveText("Formatted");
  const body = ['   print("😀",', "      [", "         1, 23,", "      ])"];
  expect(await lines(page)).toEqual(["use std.core", "fn f() {", ...body, "}", ""]);
  await page.keyboard.press("ControlOrMeta+z");
  expect(await lines(page)).toEqual(typed);
  await page.keyboard.press("Shift+Alt+KeyF");
  await expect(page.locator(".cm-activeLine")).toHaveText("1, 23,");
  await page.keyboard.type("0");
  await expect(page.locator(".cm-activeLine")).toHaveText("1, 203,");
});

test("a file with a syntax error is left alone", async ({ page }) => {
  await enter(page, "print( 1 2 )");
  await button(page, "Format").click();
  await expect(status(page)).toContainText("Not formatted: line 2: expected");
  expect(await lines(page)).toEqual(["use std.core", "print( 1 2 )"]);
});
