// The built site, served from a sub-path with no special headers.

import { test as base, expect, type Page } from "@playwright/test";
import { serve } from "../../web/tests/server.js";

export const test = base.extend<object, { site: string }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from it.
  site: [({}, use) => serve(new URL("../dist", import.meta.url), use), { scope: "worker" }],
  // Installing it takes time, so only the tests that need it allow it.
  serviceWorkers: "block",
  async page({ page, site, serviceWorkers }, use) {
    await page.goto(site);
    if (serviceWorkers === "allow") await page.waitForFunction(() => crossOriginIsolated);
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

export async function runExample(page: Page, title: string): Promise<void> {
  await page.getByLabel("Example", { exact: true }).selectOption(title);
  await expect(page.getByRole("alert")).toContainText(title);
  await button(page, "Run").click();
}

export const stageView = (page: Page) => page.locator("#stage-view");

export async function choose(
  page: Page,
  menu: "Stage" | "Function",
  option: string,
): Promise<void> {
  await page.getByLabel(menu, { exact: true }).selectOption(option);
  await expect(stageView(page)).toHaveAttribute("aria-busy", "false");
}

export async function explore(page: Page, program: string, name: string): Promise<void> {
  await enter(page, program);
  await button(page, "Pipeline").click();
  await choose(page, "Function", name);
}

export const terminal = (page: Page) => page.locator(".xterm-rows");
export const picture = (page: Page) => page.getByRole("application");

/** The colour in the program's window, as `r g b`, at fractions of its width and height. */
export function colourAt(page: Page, across: number, down: number): Promise<string> {
  return picture(page).evaluate(
    (canvas: HTMLCanvasElement, { across, down }) => {
      const pen = new OffscreenCanvas(1, 1).getContext("2d");
      pen?.drawImage(canvas, -Math.floor(across * canvas.width), -Math.floor(down * canvas.height));
      return pen?.getImageData(0, 0, 1, 1).data.slice(0, 3).join(" ") ?? "";
    },
    { across, down },
  );
}

/** Moves the paddle to the left wall, serves, waits until the ball has hit a brick, and quits. */
export async function playBricks(page: Page): Promise<void> {
  const [white, night] = ["255 255 255", "23 23 38"];
  const onPaddleRow = (across: number) => expect.poll(() => colourAt(page, across, 445 / 480));
  await expect(picture(page)).toBeFocused();
  await onPaddleRow(0.5).toBe(white);
  await page.keyboard.down("ArrowLeft");
  await onPaddleRow(0.01).toBe(white);
  await page.keyboard.up("ArrowLeft");
  await onPaddleRow(0.5).toBe(night);

  const lowestBricks = () =>
    Promise.all([1, 2, 3].map((column) => colourAt(page, (33 + column * 46) / 480, 180 / 480)));
  expect(await lowestBricks()).not.toContain(night);
  await page.keyboard.press("Space");
  await expect.poll(lowestBricks, { intervals: [100] }).toContain(night);
  await page.keyboard.press("Escape");
  await expect(status(page)).toHaveText("Finished");
  await expect(output(page)).toHaveText(/^Score: [1-9]\d*0\s*$/);
}

/** Sees the terminal change, and quits. */
export async function watchFireworks(page: Page): Promise<void> {
  await expect(terminal(page)).toContainText("Rockets:");
  await expect(terminal(page)).toContainText("|");
  await expect(terminal(page)).toContainText(/[@*]/);
  await page.keyboard.press("Escape");
  await expect(status(page)).toHaveText("Finished");
  await expect(output(page)).toHaveText(/^Rockets sent up: [1-9]/);
  await expect(terminal(page)).toBeHidden();
}
