// The pipeline explorer. Nothing here depends on which passes there are, or on optimized code.

import { expect, type Page } from "@playwright/test";
import { diff } from "../src/pipeline/diff.js";
import {
  addFile,
  button,
  choose,
  editor,
  enter,
  explore,
  test,
  stageView as view,
} from "./fixtures.js";

/** `enter` puts it on line 2. */
const PROGRAM = `@noinline fn total(int n) int {
   mut int sum = 0
   while sum < n {
      sum = sum * 7001 + 0
   }
   sum - 7002
}
print(total(argc() - 1))`;

const activeLine = (page: Page) => page.locator(".cm-activeLine");

/** It has a loop, no two blocks overlap, and each arrow ends at its block. */
async function expectSoundGraph(page: Page): Promise<void> {
  await expect(view(page).locator(".edge.back").first()).toBeVisible();

  const faults = await view(page).evaluate((root) => {
    const boxes = [...root.querySelectorAll(".block")].map((it) => it.getBoundingClientRect());
    const meet = (a: DOMRect, b?: DOMRect) =>
      b && a.left <= b.right && b.left <= a.right && a.top <= b.bottom && b.top <= a.bottom;
    const overlapping = boxes.filter((box) => boxes.some((it) => it !== box && meet(box, it)));
    const astray = [...root.querySelectorAll<SVGElement>(".edge")].filter((edge) => {
      const { x = 0, y = 0 } = edge.querySelector(".head")?.getBoundingClientRect() ?? {};
      return !meet(new DOMRect(x - 2, y - 2, 14, 14), boxes[Number(edge.dataset.to?.slice(1))]);
    });
    return { overlapping: overlapping.length, astray: astray.length };
  });
  expect(faults).toEqual({ overlapping: 0, astray: 0 });
}

test("the pipeline shows each stage of a chosen function", async ({ page }) => {
  await explore(page, PROGRAM, "total");
  const change = view(page).locator(".changed").first();
  await change.locator("summary").click();
  await expect(change.locator(".hunk :is(.added, .removed)").first()).toBeVisible();
  await expect(change.locator(".counts")).toHaveText(/^\d+ → \d+ instructions$/);
  await expect(view(page).locator(".unchanged summary").first()).toContainText("without a change");
  await expect(view(page).locator(".unchanged .heading").first()).toBeHidden();

  await page.getByLabel("Optimization level").selectOption("O0");
  const expected = {
    "Syntax tree": /^Function[^{]*name: `total`[^{]*Int 7001(?!.*argc)/,
    "NYIR, as lowered": /^fn @total\(i64\)[^@]*slot [^@]*mul v\d+, 7001:i64[^@;]*$/,
    "NYIR, optimized": /^fn @total\(i64\)[^@]*phi /,
    "Host imports": /nytrix_v1\.write/,
    "WebAssembly text": /^\(func \$total [\s\S]*i64\.mul/,
  };
  for (const [stage, text] of Object.entries(expected)) {
    await choose(page, "Stage", stage);
    await expect(view(page)).toHaveText(text);
  }

  await page.getByLabel("Optimization level").selectOption("O2");
  await enter(page, "@inline fn total() int { 1 }\nprint(total())");
  await expect(view(page)).toContainText("it was inlined");
  await enter(page, 'print("😀😀😀😀 {",\ngone)');
  await expect(view(page)).toContainText("has errors");
  await choose(page, "Stage", "Syntax tree");
  await expect(view(page)).toContainText('Str "😀😀😀😀 {"');
  await view(page).getByText("print").click();
  await expect(activeLine(page)).toContainText("print");
  await view(page).getByText("gone").click();
  await expect(activeLine(page)).toHaveText("gone)");
});

test("a diff overlooks new numbers, and nothing else", () => {
  const changes = (...texts: [string, string]) => {
    const [before = [], after = []] = texts.map((all) => all.split("|").map((text) => ({ text })));
    const lines = diff(before, after).flat();
    return lines.map(({ text }) => text).filter((text) => !text.startsWith(" "));
  };
  const code = "b0:|v0: i64 = neg p0|v1: i64 = call @v0|v2: i64 = mul v1, v1|return v2";
  expect(changes(code, code)).toEqual([]);
  expect(changes(code, "b0:|v0: i64 = call @v0|v1: i64 = mul v0, v0|return v1")).toEqual([
    "-v0′: i64 = neg p0",
  ]);
  expect(changes(code, code.replace("return v2", "return v0"))).toEqual([
    "-return v2",
    "+return v0",
  ]);
  expect(changes(code, code.replace("@v0", "@v1"))).toContain("+v1: i64 = call @v1");
});

test("the graph has a box for each block, and an arrow for each edge", async ({ page }) => {
  await explore(page, PROGRAM.replace("+ 0", "+ n / 2"), "total");
  for (const stage of ["as lowered", "optimized"]) {
    await choose(page, "Stage", `NYIR, ${stage}`);
    const text = await view(page).innerText();
    await choose(page, "Stage", `Control flow, ${stage}`);
    const names = text.match(/^b\d+(?=:)/gm) ?? [];
    await expect(view(page).locator(".block > b")).toHaveText(names);
    const targets = text.replace(/= phi .*/g, "").match(/ b\d+\b/g) ?? [];
    await expect(view(page).locator(".edge")).toHaveCount(targets.length);
    await expectSoundGraph(page);
  }
});

test("a loop that never ends is drawn too", async ({ page }) => {
  await explore(page, "@noinline fn spin() { while true { print(1) } }\nspin()", "spin");
  await page.getByLabel("Optimization level").selectOption("O1");
  await choose(page, "Stage", "Control flow, optimized");
  await expectSoundGraph(page);
});

test("a function with very many blocks is listed, and not drawn", async ({ page }) => {
  await explore(
    page,
    `fn many(int n) { ${"if n > 0 { print(n) }\n".repeat(200)} }\nmany(1)`,
    "many",
  );
  await choose(page, "Stage", "Control flow, as lowered");
  await expect(view(page)).toContainText("too large to draw");
  await choose(page, "Stage", "NYIR, as lowered");
  await expect(view(page)).toContainText("b300:");
});

test("source lines and instructions lead to each other", async ({ page }) => {
  await explore(page, PROGRAM, "total");
  const current = view(page).locator(".current");
  for (const stage of ["Syntax tree", "NYIR, as lowered", "Control flow, as lowered"]) {
    await choose(page, "Stage", stage);
    await editor(page).getByText("7001").click();
    await expect(current.filter({ hasText: "7001" })).toBeInViewport();
    await expect(current.filter({ hasText: "7002" })).toHaveCount(0);

    await view(page).getByText("7002").hover();
    await expect(page.locator(".pointed-at")).toHaveText("sum - 7002");
    await view(page).getByText("7002").click();
    await expect(activeLine(page)).toHaveText("sum - 7002");
    await expect(current.filter({ hasText: "7002" })).toHaveCount(1);
  }

  // Some pass must take the variable out of its slot.
  await choose(page, "Stage", "Passes");
  const store = view(page).locator(".removed.linked", { hasText: /set s0′ 0:i64/ });
  for (const summary of await view(page).locator(".changed summary").all()) await summary.click();
  await store.first().click();
  await expect(activeLine(page)).toHaveText("mut int sum = 0");
});

test("an instruction leads to another file, by keyboard", async ({ page }) => {
  await addFile(page, "<b> ; a:1.ny", ";; Far.\nfn far(int n) int {\n   n * 7003\n}");
  await button(page, "main.ny").click();
  await explore(page, 'use "./<b> ; a:1.ny"\nprint(far(2))', "far");
  await choose(page, "Stage", "NYIR, as lowered");
  await button(page, "Go to <b> ; a:1.ny:3").first().press("Enter");
  await expect(activeLine(page)).toHaveText("n * 7003");
  await expect(editor(page)).toBeFocused();
});
