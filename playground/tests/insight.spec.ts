// What the compiler tells about a program: hover, completion and definitions.

import { expect } from "@playwright/test";
import { addFile, button, editor, enter, test } from "./fixtures.js";

test("hover shows a signature and its docs, as text", async ({ page }) => {
  await enter(page, 'fn twice(int n) int {\n"Doubles <b>it</b>."\nn * 2 }\nprint("😀", twice(1))');
  await editor(page).getByText("twice").last().hover();
  await expect(page.locator(".hover code")).toHaveText("fn twice(int n) int");
  await expect(page.locator(".hover p")).toHaveText("Doubles <b>it</b>.");
});

test("completion offers the fields of a value", async ({ page }) => {
  await enter(page, "struct Box { int breadth }\ndef box = Box(1)\nprint(box)");
  await page.keyboard.press("ArrowLeft");
  await page.keyboard.type(".bre");
  await page.getByRole("option", { name: /^breadth/ }).click();
  await expect(page.locator(".cm-activeLine")).toHaveText("print(box.breadth)");
});

test("F12 and Ctrl-click go to a definition in another file", async ({ page }) => {
  await addFile(page, "a.ny", '\ndef face = "😀" fn far() { 1 }');
  await button(page, "main.ny").click();
  await enter(page, 'use "./a.ny"\nfar()');
  await editor(page)
    .getByText("far")
    .click({ modifiers: ["ControlOrMeta"] });
  await expect(button(page, "a.ny")).toHaveAttribute("aria-current", "true");

  await button(page, "main.ny").click();
  await editor(page).getByText("far").click();
  await page.keyboard.press("F12");
  await expect(button(page, "a.ny")).toHaveAttribute("aria-current", "true");
  await page.keyboard.insertText("so_");
  await expect(editor(page)).toContainText("fn so_far()");
});
