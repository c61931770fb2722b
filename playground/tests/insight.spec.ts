// What the compiler tells about a program: the pipeline, hover, completion and definitions.

import { expect } from "@playwright/test";
import { addFile, button, editor, enter, test } from "./fixtures.js";

const PROGRAM = "fn square(int x) int { x * x + 0 }\nprint(square(argc()))";

test("the pipeline shows each stage of a chosen function", async ({ page }) => {
  const view = page.locator("#stage-view");
  const stage = page.getByLabel("Stage", { exact: true });
  await enter(page, PROGRAM);
  await button(page, "Pipeline").click();
  await page.getByLabel("Function").selectOption("square");
  await expect(view).toHaveAttribute("aria-busy", "false");

  const change = view.locator(".changed").first();
  await change.locator("summary").click();
  await expect(change.locator(".hunk .removed").first()).toHaveText(/= add v0, 0:i64/);
  await expect(change.locator(".counts")).toHaveText(/^\d+ → \d+ instructions$/);
  await expect(view.locator(".unchanged summary").first()).toContainText("without a change");
  await expect(view.locator(".unchanged .heading").first()).toBeHidden();

  const expected = {
    "Syntax tree": /square/,
    "NYIR, as lowered": /^fn @square\(i64\)[^@]*mul p0, p0[^@]*$/,
    "NYIR, optimized": /was inlined/,
    "Host imports": /nytrix_v1\.write/,
    "WebAssembly text": /was inlined/,
  };
  for (const [name, text] of Object.entries(expected)) {
    await stage.selectOption(name);
    await expect(view).toHaveText(text);
  }

  await page.getByLabel("Optimization level").selectOption("O0");
  await expect(view).toHaveText(/^\(func \$square [\s\S]*i64\.mul/);
  await enter(page, "print(gone)");
  await expect(view).toContainText("has errors");
});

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
