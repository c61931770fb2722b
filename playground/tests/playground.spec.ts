// Editing and running.

import { expect, type Route } from "@playwright/test";
import { addFile, button, editor, enter, output, run, status, test } from "./fixtures.js";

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

test("endless recursion is reported, and memory is capped", async ({ page }) => {
  await run(page, "fn down(n) { print(down(n + 1)) }\ndown(0)");
  await expect(output(page)).toContainText("stack overflow");
  await run(page, "print(bool(malloc(600_000_000)), bool(malloc(600_000_000)))");
  await expect(output(page)).toHaveText("true false");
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

test("a compiler that failed to load is tried again", async ({ page, context }) => {
  await context.route("**/*.wasm", (route) => route.fulfill({ status: 503 }));
  await page.reload();
  await expect(output(page)).toContainText("cannot load the Nytrix compiler");
  await context.unrouteAll();
  await button(page, "Run").click();
  await expect(status(page)).toHaveText("Finished");
});

test("progress shows while the compiler loads", async ({ page, context }) => {
  const request = new Promise<Route>((resolve) => context.route("**/*.wasm", resolve));
  await page.reload();
  const bar = page.getByRole("progressbar");
  await expect(status(page)).toHaveText("Loading the compiler…");
  await expect(bar).toBeVisible();
  const values = await bar.evaluateHandle((element: HTMLProgressElement) => {
    const seen: number[] = [];
    new MutationObserver(() => seen.push(element.value)).observe(element, { attributes: true });
    return seen;
  });
  await (await request).continue();
  await expect(status(page)).toHaveText("Ready");
  await expect(bar).toBeHidden();
  expect((await values.jsonValue()).filter((value) => value > 0 && value < 1)).not.toEqual([]);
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

test("a program reads its arguments and standard input", async ({ page }) => {
  await button(page, "Input").click();
  await page.getByLabel("Arguments").fill(`é "two words" ''`);
  await page.getByLabel("Standard input").fill("first\n😀");
  await run(page, "print([argv(1), argv(2), argv(3), input(), input(), input()])");
  await expect(output(page)).toHaveText("[é, two words, , first, 😀, nil]");
});

test("a panic in another file links to its line", async ({ page }) => {
  await addFile(page, "lib/a.ny", 'use std.core\nfn fail() {\n   panic("oh no") }\n');
  await button(page, "main.ny").click();
  await run(page, 'use "./lib/a.ny"\nfail()');
  await button(page, "lib/a.ny:3:4").click();
  await page.keyboard.type("HERE");
  await expect(page.locator(".cm-activeLine")).toHaveText('   HEREpanic("oh no") }');
  await expect(page.locator(".cm-lintRange-error")).toHaveText("HEREpanic");
});

test("files are renamed and deleted, and a bad name is refused", async ({ page }) => {
  const tabs = page.getByRole("navigation", { name: "Files" }).getByRole("button");
  await addFile(page, "a.ny", "def kept = 1");
  await button(page, "Rename or delete").click();
  for (const name of ["main.ny", "../a.ny", "", "<script>.ny"]) {
    await expect(tabs).toHaveText(["main.ny", "a.ny"]);
    await page.getByLabel("File name").fill(name);
    await page.keyboard.press("Enter");
  }
  await expect(tabs).toHaveText(["main.ny", "<script>.ny"]);
  await expect(editor(page)).toHaveText("def kept = 1");

  page.on("dialog", (dialog) => dialog.accept());
  await button(page, "Rename or delete").click();
  await button(page, "Delete").click();
  await expect(tabs).toHaveText(["main.ny"]);
});

test("escape sequences colour the output, even when split between writes", async ({ page }) => {
  const lines = [
    'eprint("\\x1b[1;38;5;196mred\\x1b[0m plain\\x1b[2K\\x1b]0;title\\x07")',
    'input("\\x1b[48;2;1")',
    'eprint("between")',
    'print(";2;3mdark")',
  ];
  await run(page, lines.join("\n"));
  await expect(output(page)).toHaveText("red plain\nbetween\ndark");
  await expect(output(page).getByText("red")).toHaveCSS("color", "rgb(255, 0, 0)");
  await expect(output(page).getByText("red")).toHaveCSS("font-weight", "700");
  await expect(output(page).getByText("plain")).toHaveCSS("font-weight", "400");
  await expect(output(page).getByText("dark")).toHaveCSS("background-color", "rgb(1, 2, 3)");
});

test("100,000 nested brackets are an error, and the page goes on", async ({ page }) => {
  await run(page, "(".repeat(100_000));
  await expect(status(page)).toHaveText(/^\d+ errors?$/);
  await run(page, "print(1)");
  await expect(output(page)).toHaveText("1");
});

test("every control fits on a phone", async ({ page }) => {
  await page.setViewportSize({ width: 360, height: 640 });
  for (const control of await page.locator("button:visible, select:visible").all()) {
    await expect(control).toBeInViewport({ ratio: 0.99 });
  }
});

test("the keyboard alone reaches every control, and leaves the editor", async ({ page }) => {
  const controls = page.locator(
    "button:visible:enabled, select:visible, .cm-content, [tabindex='0']:visible",
  );
  const reached = new Set<number>();
  for (let left = await controls.count(); left > 0; left--) {
    await page.keyboard.press("Escape");
    await page.keyboard.press("Tab");
    reached.add(await controls.evaluateAll((all) => all.findIndex((it) => it.matches(":focus"))));
  }
  expect([...reached]).toEqual([...(await controls.all()).keys()]);
});

test("the divider moves by pointer and by key", async ({ page }) => {
  const divider = page.getByRole("separator");
  await divider.hover();
  await page.mouse.down();
  await page.mouse.move(0, 300);
  await page.mouse.up();
  await expect(divider).toHaveAttribute("aria-valuenow", "20");
  await divider.press("ArrowRight");
  const width = async (id: string) => (await page.locator(id).boundingBox())?.width ?? 0;
  expect((await width("#editor")) / (await width("#panels"))).toBeCloseTo(0.25);
});

test("the page follows the system between light and dark", async ({ page }) => {
  const colours = { light: "rgb(246, 246, 250)", dark: "rgb(19, 19, 25)" };
  for (const colorScheme of ["dark", "light"] as const) {
    await page.emulateMedia({ colorScheme });
    await expect(page.locator("body")).toHaveCSS("background-color", colours[colorScheme]);
  }
});
