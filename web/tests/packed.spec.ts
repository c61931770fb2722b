// The tarball as users get it: installed outside the checkout, and used in each kind of project.

import { cpSync, readdirSync, readFileSync } from "node:fs";
import { fileURLToPath, pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { gzipSync } from "node:zlib";
import { test as base, expect, type Page } from "@playwright/test";
import * as vite from "vite";
import webpack from "webpack";
import { Scratch, SILENT_SUCCESS } from "./scratch.js";
import { serve } from "./server.js";

const HERE = (path: string) => fileURLToPath(new URL(path, import.meta.url));

/** As a header, a policy holds for workers too. */
const POLICY = { "Content-Security-Policy": "default-src 'self' 'wasm-unsafe-eval'" };
const OUTCOME = JSON.stringify({ square: 441, capped: 0, timedOut: "timeout", aborted: "aborted" });

function install(app: Scratch): void {
  cpSync(HERE("consumer"), app.folder, { recursive: true });
  const packed = app.run("npm", ["pack", "--silent", HERE("..")]);
  const flags = ["--offline", "--no-audit", "--no-fund", "--silent", "--cache", app.path("cache")];
  expect(app.run("npm", ["install", ...flags, packed.stdout.trim()])).toEqual(SILENT_SUCCESS);
}

const test = base.extend<object, { app: Scratch }>({
  app: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from it.
    ({}, use) =>
      Scratch.lend((app) => {
        install(app);
        return use(app);
      }),
    { scope: "worker" },
  ],
});

// One after another, so that they share one installation.
test.describe.configure({ mode: "default" });

async function expectOutcome(page: Page, url: string): Promise<void> {
  await page.goto(`${url}index.html`);
  await expect(page.locator("#page")).toHaveText(OUTCOME);
  await expect(page.locator("#worker")).toHaveText(OUTCOME);
}

function expectSiteToWork(page: Page, folder: string): Promise<void> {
  return serve(pathToFileURL(folder), (url) => expectOutcome(page, url), POLICY);
}

function runInNode(app: Scratch, script: string) {
  // Playwright asks its children for colours.
  const env = { ...process.env, FORCE_COLOR: "0" };
  return app.run(process.execPath, ["--input-type=module", "--eval", script], { env });
}

test("in Node, which then exits by itself", ({ app }) => {
  const script = `import { scenario } from "./scenario.js";
    process.stdout.write(JSON.stringify(await scenario()));`;
  expect(runInNode(app, script)).toEqual({ ...SILENT_SUCCESS, stdout: OUTCOME });
});

test("in a worker of Node", ({ app }) => {
  app.write({
    "thread.js": `import { scenario } from "./scenario.js";
      console.log(JSON.stringify(await scenario()));`,
  });
  const script = `import { Worker } from "node:worker_threads";
    new Worker("./thread.js", { execArgv: [] });`;
  expect(runInNode(app, script)).toEqual({ ...SILENT_SUCCESS, stdout: `${OUTCOME}\n` });
});

test("with npx", ({ app }) => {
  app.write({ "hello.ny": "use std.core\nprint(6 * 7)" });
  const result = app.run("npx", ["--no", "--offline", "nytrix", "hello.ny"]);
  expect(result).toMatchObject({ status: 0, stdout: "42\n" });
});

test("the examples of its README print what they say", ({ app }) => {
  const readme = readFileSync(app.path("node_modules/nytrix/README.md"), "utf8");
  const examples = [...readme.matchAll(/```js\n(.*?\/\/ (.*?\n).*?)```/gs)];
  expect(examples).toHaveLength(2);
  for (const [, script = "", stdout] of examples) {
    expect(runInNode(app, script)).toEqual({ ...SILENT_SUCCESS, stdout });
  }
});

test("with TypeScript", ({ app }) => {
  app.write({
    "typed.ts": `import { compile } from "nytrix";
      import { run } from "nytrix/runtime";
      const build = await compile("");
      if (build.ok) await run(build.wasm, { timeoutMs: 1 });
      // @ts-expect-error
      await run(build.wasm);`,
  });
  expect(app.typeCheck("typed.ts")).toEqual(SILENT_SUCCESS);
});

test("in a page and its worker, with no bundler", async ({ app, page }) => {
  cpSync(HERE("consumer"), app.path("plain"), { recursive: true });
  cpSync(app.path("node_modules/nytrix"), app.path("plain/nytrix"), { recursive: true });
  const scenario = readFileSync(app.path("scenario.js"), "utf8");
  app.write({ "plain/scenario.js": scenario.replace('"nytrix"', '"./nytrix/dist/index.js"') });
  await expectSiteToWork(page, app.path("plain"));
});

test("under Vite's development server", async ({ app, page }) => {
  const server = await vite.createServer({
    root: app.folder,
    logLevel: "warn",
    server: { host: "127.0.0.1", port: 0, headers: POLICY, watch: null },
  });
  try {
    await server.listen();
    await expectOutcome(page, server.resolvedUrls?.local[0] ?? "");
  } finally {
    await server.close();
  }
});

test("built by Vite", async ({ app, page }) => {
  await vite.build({ root: app.folder, base: "./", logLevel: "warn", build: { outDir: "vite" } });
  await expectSiteToWork(page, app.path("vite"));
});

test("built by webpack", async ({ app, page }) => {
  const stats = await promisify<webpack.Configuration, webpack.Stats | undefined>(webpack)({
    mode: "production",
    context: app.folder,
    entry: "./page.js",
    output: { path: app.path("webpack"), filename: "page.js", chunkFilename: "[id].js" },
    // It would warn of the size of the compiler.
    performance: false,
  });
  expect(stats?.toJson()).toMatchObject({ errors: [], warnings: [] });
  const html = readFileSync(app.path("index.html"), "utf8").replace(' type="module"', "");
  app.write({ "webpack/index.html": html });
  await expectSiteToWork(page, app.path("webpack"));
});

test("the compiler and the scripts for pages are at most 950 kB gzipped", ({ app }) => {
  const folder = app.path("node_modules/nytrix");
  const paths = readdirSync(folder, { recursive: true, encoding: "utf8" });
  const forPages = paths.filter((path) => /\.(js|wasm)$/.test(path) && !path.includes("cli"));
  const download = Buffer.concat(forPages.map((path) => readFileSync(`${folder}/${path}`)));
  expect(gzipSync(download, { level: 9 }).length).toBeLessThanOrEqual(950_000);
});

test("nytrix/runtime is under 6 kB, minified and gzipped", async ({ app }) => {
  app.write({ "runtime.js": 'export * from "nytrix/runtime";' });
  const [bundle] = (await vite.build({
    root: app.folder,
    logLevel: "warn",
    build: {
      write: false,
      lib: { entry: "runtime.js", formats: ["es"] },
      rolldownOptions: { output: { minify: true }, external: /\/(limits|files)\// },
    },
  })) as vite.Rolldown.RolldownOutput[];
  expect(bundle?.output).toHaveLength(1);
  expect(gzipSync(bundle?.output[0].code ?? "", { level: 9 }).length).toBeLessThan(6000);
});
