import { readFileSync } from "node:fs";
import { expect, type Page } from "@playwright/test";
import { button, output, status, test } from "./fixtures.js";

const recorded = (name: string) =>
  readFileSync(new URL(`../../examples/${name}.out`, import.meta.url), "utf8");

const TOUR = {
  Values: "Lisbon: 3 visits, 4.5 days",
  "Functions and types": "42 abab\n2.5",
  Collections: "fish ####",
  Structs: "Point(4, -6) is 10 steps away",
  "Enums and match": "Shape.Circle(1.5) covers 7.07",
  Errors: "42\nmany is not a number\ncaught: out of tea",
  "Input and arguments": "Ada, your numbers add up to 12",
};

const EXAMPLES = {
  Welcome: "25! = 15511210043330985984000000",
  "Mandelbrot set": "@".repeat(40),
  "Terminal colours": "bold italic underlined\nred green blue",
  "Big numbers": recorded("big_numbers"),
  "Build system": recorded("build_system"),
  Huffman: recorded("huffman"),
  Ledger: recorded("ledger/main"),
  Lisp: recorded("lisp"),
  Markdown: recorded("markdown"),
  Maze: recorded("maze"),
  Raytracer: recorded("raytracer"),
  "Stack machine": recorded("stack_machine"),
  Sudoku: recorded("sudoku"),
};

/** `screen.spec.ts` plays these. */
const INTERACTIVE = ["Bricks", "Fireworks"];

async function expectCleanRun(page: Page, title: string, text: string): Promise<void> {
  await expect(page.getByRole("alert")).toContainText(title);
  await button(page, "Run").click();
  await expect(status(page)).toHaveText("Finished");
  await expect(output(page)).toContainText(text);
  await expect(output(page).locator(".diagnostic")).toHaveCount(0);
}

test("the tour leads through its lessons, which run without a warning", async ({ page }) => {
  const next = page.getByRole("link", { name: "Next lesson" });
  await page.getByLabel("Example").selectOption("Values");
  for (const [index, [title, text]] of Object.entries(TOUR).entries()) {
    if (index > 0) await next.click();
    await expectCleanRun(page, title, text);
  }
  await expect(next).toBeHidden();
});

test("every example runs without a warning", async ({ page }) => {
  const menu = page.getByLabel("Example", { exact: true });
  const titles = [...Object.keys({ ...TOUR, ...EXAMPLES }), ...INTERACTIVE];
  expect((await menu.locator("optgroup option").allTextContents()).sort()).toEqual(titles.sort());
  for (const [title, text] of Object.entries(EXAMPLES)) {
    await menu.selectOption(title);
    await expectCleanRun(page, title, text);
  }
});
