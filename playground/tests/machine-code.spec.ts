// The explorer's native stages, whose backends are a module of their own.

import { readdirSync, readFileSync } from "node:fs";
import { expect, type Page } from "@playwright/test";
import { compileToNyir } from "../../web/dist/compile.js";
import { Scratch } from "../../web/tests/scratch.js";
import { initSync, listing } from "../generated/backends.js";
import { choose, editor, enter, explore, stageView, test } from "./fixtures.js";

const BACKENDS = /backends_bg.*\.wasm$/;
const BENCHMARKS = new URL("../../tests/bench/", import.meta.url);
const TARGETS = ["x86_64-linux", "aarch64-linux"] as const;

/** `enter` puts it on line 2. */
const PROGRAM = `@noinline fn total(int n) int {
   mut int sum = 1
   while sum < n {
      sum = sum * sum + 3
   }
   sum
}
print(total(argc()))`;

async function emitAsm(source: string, target: string, level: number): Promise<string> {
  const ny = process.env.NY;
  if (!ny) throw new Error("NY must be the path of ny; `cargo xtask test browser` sets it");
  let text = "";
  await Scratch.lend(async (folder) => {
    folder.write({ "main.ny": source });
    const flags = ["--target", target, `-O${level}`, "--emit-asm", "main.ny"];
    const ran = folder.run(ny, flags, { maxBuffer: 1 << 26 });
    expect(ran.status, ran.stderr).toBe(0);
    text = ran.stdout;
  });
  return withoutSourceLines(text);
}

const withoutSourceLines = (text: string) => text.replace(/ ; .*:\d+$/gm, "");
const rows = (page: Page) => stageView(page).locator(".code > div");

test("the pane shows a function as ny compiles it, linked to its source", async ({ page }) => {
  await explore(page, PROGRAM, "total");
  const stages = [
    ["x86-64 code", "x86_64-linux", 2, "imul"],
    ["aarch64 code", "aarch64-linux", 0, "mul"],
  ] as const;
  for (const [stage, target, level, multiplication] of stages) {
    await page.getByLabel("Optimization level").selectOption(`O${level}`);
    await choose(page, "Stage", stage);
    const routines = (await emitAsm(`use std.core\n${PROGRAM}`, target, level)).split("\n\n");
    const expected = routines.find((text) => text.startsWith("total:"))?.trimEnd();
    expect((await rows(page).allTextContents()).join("\n")).toBe(expected);

    const row = rows(page).filter({ hasText: multiplication });
    await editor(page).press("ControlOrMeta+Home");
    await expect(row).not.toHaveClass(/current/);
    await row.click();
    await expect(page.locator(".cm-activeLine")).toHaveText("sum = sum * sum + 3");
    await expect(row).toHaveClass(/current/);
  }
});

for (const target of TARGETS) {
  test(`whole programs come out as from ny, for ${target}`, async () => {
    initSync({ module: readFileSync(new URL("../generated/backends_bg.wasm", import.meta.url)) });
    const paths = readdirSync(BENCHMARKS, { recursive: true, encoding: "utf8" });
    const programs = paths.filter((path) => /^[\w-]+.main\.ny$/.test(path));
    expect(programs.length).toBeGreaterThan(3);
    for (const [index, name] of programs.entries()) {
      const source = readFileSync(new URL(name, BENCHMARKS), "utf8");
      const optLevel = (index % 4) as 0 | 1 | 2 | 3;
      const options = { optLevel, dumps: ["nyir"], sourceLines: true } as const;
      const { dumps } = await compileToNyir(source, target, options);
      const code = withoutSourceLines(listing(dumps.nyir ?? "", target));
      expect(code, `${name} at O${optLevel}`).toBe(await emitAsm(source, target, optLevel));
    }
  });
}

test("a program that cannot be taken to machine code here gets the reason", async ({ page }) => {
  await explore(page, PROGRAM, "total");
  await choose(page, "Stage", "x86-64 code");
  const reasons = {
    'extern "c" { fn labs(int n) int }\nprint(labs(-1))': "cannot call the C function `labs`",
    "use std.core.term\nprint(get_terminal_size())": "cannot call the C function `ioctl`",
    "extern fn atexit(fnptr f)\nfn bye() {}\natexit(bye)": "cannot call the C function `atexit`",
    "print(gone)": /for x86_64-linux: main\.ny:2: .*`gone`/,
  };
  for (const [program, reason] of Object.entries(reasons)) {
    await enter(page, program);
    await expect(stageView(page)).toContainText(reason);
  }
});

test("the backends are fetched when needed, and again after a failure", async ({ page }) => {
  let requests = 0;
  await page
    .context()
    .route(BACKENDS, (route) =>
      ++requests === 1 ? route.fulfill({ status: 503 }) : route.continue(),
    );
  await page.reload();
  await explore(page, PROGRAM, "total");
  await choose(page, "Stage", "WebAssembly text");
  expect(requests).toBe(0);

  await choose(page, "Stage", "x86-64 code");
  await expect(stageView(page)).toContainText(/Cannot load the native backends: .* 503/);
  for (const stage of ["aarch64 code", "x86-64 code"]) {
    await choose(page, "Stage", stage);
    await expect(rows(page).first()).toHaveText("total:");
  }
  expect(requests).toBe(2);
});
