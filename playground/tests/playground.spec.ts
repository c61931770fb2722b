// The built site, served from a sub-path.

import { test as base, expect, type Page } from "@playwright/test";
import { serve } from "../../web/tests/server.js";

const test = base.extend<object, { site: string }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from it.
  site: [({}, use) => serve(new URL("../dist", import.meta.url), use), { scope: "worker" }],
});

const editor = (page: Page) => page.getByRole("textbox", { name: "Program" });
const output = (page: Page) => page.getByRole("log");
const status = (page: Page) => page.getByRole("status");
const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });

async function enter(page: Page, program: string): Promise<void> {
  await editor(page).press("ControlOrMeta+a");
  await page.keyboard.insertText(`use std.core\n${program}`);
}

async function run(page: Page, program: string): Promise<void> {
  await enter(page, program);
  await button(page, "Run").click();
}

test.beforeEach(async ({ page, site }) => {
  await page.goto(site);
  await expect(status(page)).toHaveText("Ready");
});

test("the first program runs, with nothing from another site", async ({ page, site }) => {
  const requests: string[] = [];
  const errors: Error[] = [];
  page.on("request", (request) => requests.push(request.url()));
  page.on("pageerror", (error) => errors.push(error));
  await page.reload();
  await editor(page).press("ControlOrMeta+Enter");

  await expect(status(page)).toHaveText("Finished");
  await expect(output(page)).toContainText("21 squared is 441");
  await expect(page.locator("#figures")).toHaveText(/kB · compiled in .+ · ran in /);
  await expect(button(page, "Stop")).toBeDisabled();
  expect(requests.filter((url) => !url.startsWith(site) && !url.startsWith("data:"))).toEqual([]);
  expect(errors).toEqual([]);
});

test("every example runs without a warning", async ({ page }) => {
  const expected = {
    Welcome: "25! = 15511210043330985984000000",
    "Enums and match": "Shape.Circle(1.5) covers 7.07",
    "Counting words": "fish ####",
    "Mandelbrot set": "@".repeat(40),
  };
  const menu = page.getByRole("combobox", { name: "Example" });
  await expect(menu.locator("option:not([hidden])")).toHaveText(Object.keys(expected));
  for (const [title, text] of Object.entries(expected)) {
    await menu.selectOption(title);
    await button(page, "Run").click();
    await expect(output(page)).toContainText(text);
    await expect(status(page)).toHaveText("Finished");
    await expect(output(page).locator(".diagnostic")).toHaveCount(0);
  }
});

test("a mistake after an emoji is marked while typing, and can be fixed", async ({ page }) => {
  await enter(page, 'def total = 1\nprint("😀", totl)');
  const mark = page.locator(".cm-lintRange-error");
  await expect(mark).toHaveText("totl");

  await button(page, "Run").click();
  await expect(status(page)).toHaveText("1 error");
  await expect(output(page)).toContainText("main.ny:3:");

  await mark.hover();
  await page.locator(".cm-diagnosticAction").click();
  await expect(editor(page)).toContainText('print("😀", total)');
  await expect(mark).toHaveCount(0);
});

test("an endless loop shows its output, and Stop ends it", async ({ page }) => {
  await run(page, 'print("started")\nwhile true { }');
  await expect(output(page)).toHaveText("started");
  await expect(status(page)).toHaveText("Running…");
  await button(page, "Stop").click();
  await expect(status(page)).toHaveText("Stopped");
  // Only the compiler's is left.
  await expect.poll(() => page.workers().length).toBe(1);

  await run(page, 'print("again")');
  await expect(output(page)).toHaveText("again");
});

test("Run replaces a program that is still running", async ({ page }) => {
  await run(page, 'print("first")\nwhile true { }');
  await expect(output(page)).toHaveText("first");
  await run(page, 'print("second")');
  await expect(status(page)).toHaveText("Finished");
  await expect(output(page)).toHaveText("second");
  await expect.poll(() => page.workers().length).toBe(1);
});

test("a flood of output is cut off, and says so", async ({ page }) => {
  await run(page, "while true { print(1) }");
  await expect(status(page)).toHaveText("Stopped for writing too much");
  await expect(output(page).locator(".stderr")).toContainText("wrote more than");
});

test("endless recursion is reported", async ({ page }) => {
  await run(page, "fn down(n) { print(down(n + 1)) }\ndown(0)");
  await expect(output(page)).toContainText("stack overflow");
});

test("a panic shows its line and its status", async ({ page }) => {
  await run(page, 'panic("oh no")');
  await expect(status(page)).toHaveText("Exited with status 1");
  await expect(output(page).locator(".stderr").first()).toBeVisible();
  await expect(output(page)).toContainText("main.ny:2:");
});

test("markup in output and in diagnostics stays text", async ({ page }) => {
  const markup = "<script>document.title = 1</script><img src=x>";
  for (const program of [`print("${markup}")`, `print("${markup}", gone)`]) {
    await run(page, program);
    await expect(status(page)).toHaveText(program.includes("gone") ? "1 error" : "Finished");
    await expect(output(page)).toContainText(markup);
    await expect(output(page).locator("script, img")).toHaveCount(0);
  }
});

test("the draft survives a reload, and undo brings it back after an example", async ({ page }) => {
  await enter(page, "print(12345)");
  await page.reload();
  await expect(editor(page)).toContainText("12345");
  await expect(status(page)).toHaveText("Ready");
  await expect(output(page)).toBeEmpty();

  await page.getByRole("combobox", { name: "Example" }).selectOption("Counting words");
  await expect(editor(page)).not.toContainText("12345");
  await editor(page).press("ControlOrMeta+z");
  await expect(editor(page)).toContainText("12345");
});

test("a compiler that failed to load is tried again", async ({ page, context }) => {
  await context.route("**/*.wasm", (route) => route.fulfill({ status: 503 }));
  await page.reload();
  await expect(output(page)).toContainText("cannot load the Nytrix compiler");
  await context.unrouteAll();
  await button(page, "Run").click();
  await expect(status(page)).toHaveText("Finished");
});

test("blocks are indented as they are typed", async ({ page }) => {
  await enter(page, "");
  await page.keyboard.type("fn f() {\nif true {\n1\n2");
  const lines = await page.locator(".cm-line").allTextContents();
  expect(lines.slice(1)).toEqual(["fn f() {", "   if true {", "      1", "      2", "   }", "}"]);
});

test("comments and strings are coloured up to their ends", async ({ page }) => {
  await enter(page, ';{ if }; mut ;OLD\nx NOTOLD; OLD; "a\\"; b" """\n"x""" 1_0u8 ; fn');
  const coloured = await page.locator(".cm-line span:not([class^=cm-])").allTextContents();
  expect(coloured.slice(1).join("|")).toBe(
    ';{ if };|mut|;OLD|x NOTOLD; OLD;|"a\\"; b"|"""|"x"""|1_0u8|; fn',
  );
});
