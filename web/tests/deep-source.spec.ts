// The browser's stack is small and cannot grow. Nesting must meet the compiler's limit before it
// meets the end of that stack, and long flat code must meet neither.

import { expect, type Page } from "@playwright/test";
import { check } from "nytrix";
import { test } from "./fixtures.js";

const wrap = (open: string, core: string, close: string) => (depth: number) =>
  open.repeat(depth) + core + close.repeat(depth);
const printed = (expression: (depth: number) => string) => (depth: number) =>
  `print(${expression(depth)})`;
const numbered = (count: number, line: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => line(index)).join("\n");

const PRELUDE = "use std.core\nfn same(x) { x }\nmut n = argc()\n";

const NESTED: Record<string, (depth: number) => string> = {
  parentheses: printed(wrap("(n + ", "1", ")")),
  lists: printed(wrap("[", "n", "]")),
  dicts: printed(wrap('{"k": ', "n", "}")),
  calls: printed(wrap("same(", "n", ")")),
  indexes: printed(wrap("[0, 1][", "n", "]")),
  negations: printed(wrap("!", "n", "")),
  powers: printed(wrap("n ^ ", "n", "")),
  ternaries: printed(wrap("n > 0 ? ", "n", " : 0")),
  closures: printed(wrap("fn() { ", "n", " }()")),
  matches: printed(wrap("match n { 0 -> 0 _ -> ", "n", " }")),
  blocks: wrap("{ ", "print(n)", " }"),
  ifs: wrap("if n > 0 { ", "print(n)", " }"),
  loops: wrap("while n > 0 { ", "n -= 1", " }"),
  tries: wrap("try { ", "print(1 / n)", " } catch e { print(e) }"),
  types: (depth) => `def ${wrap("list<", "int", ">")(depth)} items = []\nprint(items)`,
};

const LENGTH = 5000;

/** Each prints `LENGTH`. */
const FLAT: Record<string, string> = {
  sum: `print(0${" + n".repeat(LENGTH)})`,
  conjunction: `if true${" && n > 0".repeat(LENGTH)} { print(${LENGTH}) }`,
  "method chain": `print([]${".append(n)".repeat(LENGTH)}.len)`,
  pipeline: `print(${LENGTH}${" |> same()".repeat(LENGTH)})`,
  "list literal": `print([${"n, ".repeat(LENGTH)}].len)`,
  elif: `if n < 0 { }\n${numbered(LENGTH, (i) => `elif n == ${LENGTH - i} { print(${i + 1}) }`)}`,
  "else if": `if n < 0 { }\n${numbered(LENGTH, (i) => `else if n == ${LENGTH - i} { print(${i + 1}) }`)}`,
  arms: `print(match n { ${numbered(LENGTH, (i) => `${LENGTH - i} -> ${i + 1}`)} _ -> 0 })`,
  statements: `${"if n > 0 { n += 1 }\n".repeat(LENGTH - 1)}print(n)`,
  "functions that call the next": `${numbered(LENGTH, (i) => `fn f${i}(x) { x > 0 ? ${LENGTH} : f${i + 1}(x) }`)}
    fn f${LENGTH}(x) { x }\nprint(f0(n))`,
};

/** What came of a program: its output, or its first error. A crash fails the test. */
type Attempt = { stdout: string } | { error: string };

/** Compiles and runs in a new worker, where the stack is smallest and the code not yet optimized. */
async function attempt(page: Page, site: string, source: string): Promise<Attempt> {
  const started = page.waitForEvent("worker");
  const handle = await page.evaluateHandle(
    (url) => new Worker(url, { type: "module" }),
    `${site}dist/index.js`,
  );
  const result = await (await started).evaluate(async (text): Promise<Attempt> => {
    const { compile, run }: typeof import("nytrix") = await import(location.href);
    const build = await compile(text);
    if (!build.ok) {
      return {
        error: build.diagnostics.find(({ severity }) => severity === "error")?.message ?? "",
      };
    }
    const { stdout, stderr, exitCode } = await run(build.wasm);
    if (exitCode !== 0) throw new Error(stderr);
    return { stdout };
  }, PRELUDE + source);
  await handle.evaluate((worker) => worker.terminate());
  return result;
}

/** By bisection, and in Node, since each new worker takes most of a second. */
async function deepestAccepted(nest: (depth: number) => string): Promise<number> {
  let [accepted, refused] = [0, 1024];
  while (refused - accepted > 1) {
    const depth = (accepted + refused) >> 1;
    if ((await check(PRELUDE + nest(depth))).ok) accepted = depth;
    else refused = depth;
  }
  return accepted;
}

test.beforeEach(({ page, site }) => page.goto(`${site}tests/page.html`));

for (const [shape, nest] of Object.entries(NESTED)) {
  test(`nested ${shape} compile up to the limit, and are refused beyond it`, async ({
    page,
    site,
  }) => {
    const tooDeep = { error: expect.stringContaining("nest") };
    expect(await attempt(page, site, nest(100_000))).toEqual(tooDeep);

    const limit = await deepestAccepted(nest);
    expect(limit).toBeGreaterThanOrEqual(32);
    expect(await attempt(page, site, nest(limit))).toHaveProperty("stdout");
    expect(await attempt(page, site, nest(limit + 1))).toEqual(tooDeep);
  });
}

for (const [shape, source] of Object.entries(FLAT)) {
  test(`length is no limit: ${shape}`, async ({ page, site }) => {
    expect(await attempt(page, site, source)).toEqual({ stdout: `${LENGTH}\n` });
  });
}
