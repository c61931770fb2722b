// The browser's stack is small and cannot grow. Nesting must meet the compiler's limit before it
// meets the end of that stack, and long flat code must meet neither.

import { chromium, expect, type Worker as PageWorker } from "@playwright/test";
import { check } from "nytrix";
import { newWorker, test } from "./fixtures.js";

type Nest = (depth: number) => string;

const wrap = (open: string, core: string, close: string) => (depth: number) =>
  open.repeat(depth) + core + close.repeat(depth);
const printed = (expression: (depth: number) => string) => (depth: number) =>
  `print(${expression(depth)})`;
const numbered = (count: number, line: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => line(index)).join("\n");

const PRELUDE = "use std.core\nfn same(x) { x }\nmut n = argc()\n";

const LINKS = ["&", "*", "+", "&&", "||"].map((operator) => ` ${operator} n`.repeat(8)).join("");

const NESTED: Record<string, Nest> = {
  parentheses: printed(wrap("(n + ", "1", ")")),
  "operators of every level": printed(wrap("(n || n && n == n < n + n * n & ", "n", " ? 1 : 0)")),
  "chains to the left": printed(wrap("(", "n", `${" + n".repeat(8)})`)),
  "long chains of every level": printed(
    wrap("(n || n && n == n < n + n * n & ", "n", `${LINKS} ? 1 : 0)`),
  ),
  "operators in arguments": printed(wrap("same(n + n * ", "n", ")")),
  callbacks: printed(wrap("[n].map(fn(x) { ", "x", " })")),
  "method chains": printed(wrap("[", "n", `]${".append(n)".repeat(8)}`)),
  "method arguments": printed(wrap("[n].append(", "n", ")")),
  "each loops": wrap("for i in [n] { ", "print(n)", " }"),
  functions: wrap("fn f() { ", "print(1)", " } f()"),
  withs: wrap("with ptr p = zalloc(8) { ", "print(n)", " }"),
  defers: wrap("defer { ", "print(n)", " }"),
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

/** Every other shape goes 100 deep. In these, one repetition is many levels. */
const LEAST_DEPTH: Record<string, number> = {
  "operators of every level": 40,
  "chains to the left": 40,
  "method chains": 40,
  "long chains of every level": 8,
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

const TOO_DEEP = { error: expect.stringContaining("nest") };

function attempt(worker: PageWorker, source: string): Promise<Attempt> {
  return worker.evaluate(async (text): Promise<Attempt> => {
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
}

/** By bisection, and in Node, so that the worker stays new. */
async function deepestAccepted(nest: Nest): Promise<number> {
  let [accepted, refused] = [0, 1024];
  while (refused - accepted > 1) {
    const depth = (accepted + refused) >> 1;
    if ((await check(PRELUDE + nest(depth))).ok) accepted = depth;
    else refused = depth;
  }
  return accepted;
}

async function expectLimit(worker: PageWorker, shape: string, nest: Nest): Promise<void> {
  const limit = await deepestAccepted(nest);
  expect(limit).toBeGreaterThanOrEqual(LEAST_DEPTH[shape] ?? 100);
  expect(await attempt(worker, nest(limit))).toHaveProperty("stdout");
  expect(await attempt(worker, nest(limit + 1))).toEqual(TOO_DEEP);
}

for (const [shape, nest] of Object.entries(NESTED)) {
  test(`nested ${shape} compile up to the limit, and are refused beyond it`, async ({
    page,
    site,
  }) => {
    const worker = await newWorker(page, site);
    await expectLimit(worker, shape, nest);
    expect(await attempt(worker, nest(100_000))).toEqual(TOO_DEEP);
  });
}

// V8 optimizes the compiler after some use, and optimized code has much larger stack frames.
test("the same holds once the compiler is optimized", async ({ launchOptions, site }) => {
  const browser = await chromium.launch({ ...launchOptions, args: ["--js-flags=--no-liftoff"] });
  try {
    const worker = await newWorker(await browser.newPage(), site);
    for (const [shape, nest] of Object.entries(NESTED)) {
      await test.step(shape, () => expectLimit(worker, shape, nest));
    }
  } finally {
    await browser.close();
  }
});

for (const [shape, source] of Object.entries(FLAT)) {
  test(`length is no limit: ${shape}`, async ({ page, site }) => {
    const worker = await newWorker(page, site);
    expect(await attempt(worker, source)).toEqual({ stdout: `${LENGTH}\n` });
  });
}
