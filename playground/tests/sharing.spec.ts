// Drafts, links and downloads.

import { readFile } from "node:fs/promises";
import { pathToFileURL } from "node:url";
import { deflateSync } from "node:zlib";
import { expect, type Page } from "@playwright/test";
import { run as runModule } from "nytrix/runtime";
import {
  addFile,
  button,
  editor,
  enter,
  output,
  playBricks,
  status,
  test,
  watchFireworks,
} from "./fixtures.js";

function fragment(files: unknown): string {
  const json = JSON.stringify({ files, args: "", stdin: "", optLevel: 2 });
  return `#v1=${deflateSync(json).toString("base64url")}`;
}

test("a link holds everything, runs nothing and keeps the draft", async ({ page, site }) => {
  await enter(page, 'use "./<script>.ny"\nprint(WORD, argv(1), input())');
  await addFile(page, "<script>.ny", 'def WORD = "<script>😀世界"');
  await page.getByLabel("Optimization level").selectOption("O1");
  await button(page, "Input").click();
  await page.getByLabel("Arguments").fill("ñ");
  await page.getByLabel("Standard input").fill("line");
  await button(page, "Share").click();
  await expect(page.getByLabel("Link to this program")).toHaveValue(/#v1=/);
  const link = await page.getByLabel("Link to this program").inputValue();
  await page.evaluate(() => localStorage.clear());
  await page.reload();
  await enter(page, "print(12345)");

  await page.goto("about:blank");
  await page.goto(link);
  await expect(button(page, "<script>.ny")).toBeVisible();
  await expect(page.getByLabel("Optimization level")).toHaveValue("1");
  await expect(status(page)).toHaveText("Ready");
  await expect(output(page)).toBeEmpty();
  await button(page, "Run").click();
  await expect(output(page)).toHaveText("<script>😀世界 ñ line");

  await enter(page, "print(678)");
  await expect(page).not.toHaveURL(link);
  await page.reload();
  await expect(editor(page)).toContainText("678");
  await page.goto(site);
  await expect(editor(page)).toContainText("12345");
});

test("a link that cannot be opened says why, and shows the draft", async ({ page, site }) => {
  await enter(page, "print(12345)");
  const good = fragment([{ name: "main.ny", text: "from the link" }]);
  const messages = {
    [good.slice(0, -5)]: "damaged",
    "#v1=<script>": "damaged",
    [fragment([{ name: "main.ny", text: 1 }])]: "damaged",
    [fragment([{ name: "other.ny", text: "" }])]: "damaged",
    [fragment([{ name: "main.ny", text: " ".repeat(2_000_000) }])]: "damaged",
    "#v2=abc": "newer",
  };
  for (const [bad, message] of Object.entries(messages)) {
    await page.goto(site + good);
    await expect(editor(page)).toHaveText("from the link");
    await page.goto(site + bad);
    await expect(page.getByRole("alert")).toContainText(message);
    await expect(editor(page)).toContainText("12345");
  }
});

test("the draft outlasts reloads and examples, until it is replaced", async ({ page }) => {
  await page.evaluate(() => localStorage.setItem("nytrix.playground.draft.v1", "def old = 1"));
  await page.reload();
  await addFile(page, "a.ny", "def added = 2");
  await page.getByLabel("Example").selectOption("Collections");
  await expect(editor(page)).toContainText("fish");
  await enter(page, "changed");
  await page.getByRole("link", { name: "Back to my draft" }).click();
  await page.reload();
  await expect(editor(page)).toHaveText("def old = 1");
  await button(page, "a.ny").click();
  await expect(editor(page)).toHaveText("def added = 2");

  await page.getByLabel("Example").selectOption("Collections");
  page.on("dialog", (dialog) => dialog.accept());
  await button(page, "Keep as my draft").click();
  await expect(page.getByRole("alert")).toBeHidden();
  await page.reload();
  await expect(editor(page)).toContainText("fish");
});

test("the downloaded module runs, and follows the optimization level", async ({ page }) => {
  const sizes = new Set<number>();
  await enter(page, "print(6 * 7)");
  for (const level of ["O0", "O2"]) {
    await page.getByLabel("Optimization level").selectOption(level);
    const download = page.waitForEvent("download");
    await button(page, "Download .wasm").click();
    const wasm = new Uint8Array(await readFile(await (await download).path()));
    expect((await runModule(wasm)).stdout).toBe("42\n");
    sizes.add(wasm.length);
  }
  expect(sizes.size).toBe(2);
});

/** Opens the downloaded page from the disk, with no network. */
async function openDownloadedPage(page: Page): Promise<Page> {
  const path = test.info().outputPath("main.html");
  const download = page.waitForEvent("download");
  await button(page, "Download .html").click();
  await (await download).saveAs(path);
  await page.context().setOffline(true);
  const opened = await page.context().newPage();
  await opened.goto(pathToFileURL(path).href);
  return opened;
}

test("the downloaded page runs with its input, keeps markup as text, and stops", async ({
  page,
}) => {
  const markup = "</script><!-- player --><img src=x>$&😀";
  await button(page, "Input").click();
  await page.getByLabel("Arguments").fill(`'${markup}'`);
  await page.getByLabel("Standard input").fill(markup);
  await enter(page, `print(argv(1), input(), "${markup}")\nwhile true { }`);
  const opened = await openDownloadedPage(page);
  await expect(output(opened)).toHaveText(`${markup} ${markup} ${markup}`);
  await expect(opened.locator("img")).toHaveCount(0);
  await button(opened, "Stop").click();
  await expect.poll(() => opened.workers().length).toBe(0);
  await button(opened, "Run again").click();
  await expect.poll(() => opened.workers().length).toBe(1);
  await expect(output(opened)).toHaveText(`${markup} ${markup} ${markup}`);
});

for (const [title, play] of Object.entries({ Bricks: playBricks, Fireworks: watchFireworks })) {
  test(`${title} takes keys in a downloaded page`, async ({ page }) => {
    await page.getByLabel("Example", { exact: true }).selectOption(title);
    await expect(page.getByRole("alert")).toContainText(title);
    await play(await openDownloadedPage(page));
  });
}
