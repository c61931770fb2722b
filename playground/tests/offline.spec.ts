// The service worker. Each test has a server of its own, which it can shut down.

import { cp, readFile, writeFile } from "node:fs/promises";
import { pathToFileURL } from "node:url";
import { expect, type Page, test } from "@playwright/test";
import { serve } from "../../web/tests/server.js";
import {
  button,
  choose,
  editor,
  output,
  run,
  runExample,
  stageView,
  status,
  terminal,
} from "./fixtures.js";

const BUILT = new URL("../dist", import.meta.url);

async function visit(page: Page, site: string): Promise<void> {
  await page.goto(site);
  await page.waitForFunction(() => crossOriginIsolated);
}

test("one visit isolates the page, and all of it then works with no server", async ({ page }) => {
  let address = "";
  await serve(BUILT, async (site) => {
    address = site;
    expect((await fetch(site)).headers.has("Cross-Origin-Opener-Policy")).toBe(false);
    await visit(page, `${site}#example=maze`);
    await expect(page.getByRole("alert")).toContainText("Maze");
  });
  await expect(fetch(address)).rejects.toThrow();

  await visit(page, `${address}index.html?again`);
  await runExample(page, "Fireworks");
  await expect(terminal(page)).toContainText("Rockets:");
  const download = page.waitForEvent("download");
  await button(page, "Download .html").click();
  expect((await download).suggestedFilename()).toBe("main.html");
});

test("the native backends are kept from their first use on", async ({ page }) => {
  const hasBackends = async () => {
    const cache = await caches.open((await caches.keys())[0] ?? "");
    return (await cache.keys()).some(({ url }) => /backends.*\.wasm$/.test(url));
  };
  const showMachineCode = async () => {
    await button(page, "Pipeline").click();
    await choose(page, "Stage", "x86-64 code");
    await expect(stageView(page)).toContainText("call square");
  };
  let address = "";
  await serve(BUILT, async (site) => {
    address = site;
    await visit(page, site);
    expect(await page.evaluate(hasBackends)).toBe(false);
    await page.getByLabel("Optimization level").selectOption("O0");
    await showMachineCode();
    expect(await page.evaluate(hasBackends)).toBe(true);
  });
  await visit(page, `${address}index.html?again`);
  await showMachineCode();
});

test("the first visit is not reloaded under a user who has begun", async ({ page, context }) => {
  await page.addInitScript(() => {
    const container = navigator.serviceWorker;
    const register = container.register.bind(container);
    container.register = async (...args) => {
      await new Promise((resolve) => addEventListener("keyup", resolve));
      return register(...args);
    };
  });
  await serve(BUILT, async (site) => {
    await page.goto(site);
    await run(page, 'print("mine")');
    await page.waitForFunction(() => navigator.serviceWorker.controller);
    await expect(status(page)).toHaveText("Finished");
    await expect(output(page)).toHaveText("mine");
    expect(await page.evaluate(() => crossOriginIsolated)).toBe(false);

    const later = await context.newPage();
    await visit(later, site);
    await expect(editor(later)).toContainText("mine");
  });
});

test("a new release shows at once, and replaces the old copy", async ({ page, context }) => {
  const folder = test.info().outputPath("site");
  await cp(BUILT, folder, { recursive: true });
  await writeFile(`${folder}/other.html`, "<title>other</title>");
  const change = async (name: string, from: string | RegExp, to: string) => {
    const text = await readFile(`${folder}/${name}`, "utf8");
    expect(text).toMatch(from);
    await writeFile(`${folder}/${name}`, text.replace(from, to));
  };

  await serve(pathToFileURL(folder), async (site) => {
    await visit(page, site);
    await page.evaluate(() => caches.open("another site's"));
    await change("index.html", "<title>Nytrix playground", "<title>Newer");
    await change("service-worker.js", /\b[0-9a-f]{16}\b/, "newer");
    await page.reload();
    await expect(page).toHaveTitle("Newer");
    await page.evaluate(async () => void (await (await navigator.serviceWorker.ready).update()));
    const isWaiting = async () => (await navigator.serviceWorker.ready).waiting !== null;
    await expect.poll(() => page.evaluate(isWaiting)).toBe(true);
    await page.close();

    // The new worker takes over once the old one has no page, and this one looks on from outside.
    const outside = await context.newPage();
    await outside.goto(new URL("/elsewhere", site).href);
    await expect
      .poll(() => outside.evaluate(() => caches.keys()))
      .toEqual(["another site's", `nytrix-playground ${site} newer`]);
    await outside.goto(`${site}other.html`);
    await expect(outside).toHaveTitle("other");
    expect(await outside.evaluate(() => crossOriginIsolated)).toBe(false);
  });
});
