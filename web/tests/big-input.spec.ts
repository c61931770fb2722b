// The programs of tests/programs/big-input.txt, which describes its own format. They are compiled
// and run in a worker, which has the smallest stack.

import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { newWorker, test } from "./fixtures.js";

const SHAPES = readFileSync(new URL("../../tests/programs/big-input.txt", import.meta.url), "utf8");

function filesOf(template: string, size: number): Record<string, string> {
  const repeated = (_: string, part: string) =>
    Array.from({ length: size }, (_, before) =>
      part.replaceAll("$I", `${before + 1}`).replaceAll("$P", `${before}`),
    ).join("");
  const text = template.replaceAll("$N", `${size}`).replace(/«(.*?)»/gs, repeated);
  return Object.fromEntries(`main.ny\n${text}`.split("\n=== ").map(firstLineAndRest));
}

function firstLineAndRest(text: string): [string, string] {
  const end = text.indexOf("\n");
  return [text.slice(0, end), text.slice(end + 1)];
}

test("big programs compile and run", async ({ page, site }) => {
  const worker = await newWorker(page, site);
  const shapes = SHAPES.split("\n## ").slice(1).map(firstLineAndRest);
  expect(shapes).not.toEqual([]);
  for (const [heading, template] of shapes) {
    const size = Number(heading.split(" ")[1]);
    await test.step(heading, async () => {
      const result = await worker.evaluate(
        async (files) => {
          const { compile, run }: typeof import("nytrix") = await import(location.href);
          const build = await compile({ entry: "main.ny", files });
          return build.ok ? await run(build.wasm) : build.diagnostics[0];
        },
        filesOf(template, size),
      );
      expect(result).toMatchObject({ stdout: `${size}\n`, stderr: "", exitCode: 0 });
    });
  }
});

const ENDLESS: [source: string, message: string][] = [
  ['print("a" * 10^12)', "out of memory"],
  ["print(2^(2^40))", "out of memory"],
  ["mut any kept = nil\nwhile true { kept = [kept] }", "out of memory"],
  ["fn f(x) { f(x) + 1 }\nprint(f(1))", "stack overflow"],
];

test("a run without bounds is stopped", async ({ nytrix }) => {
  for (const [source, message] of ENDLESS) {
    const result = await nytrix.evaluate(async ({ compile, run }, text) => {
      const build = await compile(text);
      return build.ok && run(build.wasm, { maxMemoryBytes: 16 << 20 });
    }, source);
    expect(result).toMatchObject({ exitCode: 1, stderr: expect.stringContaining(message) });
  }
});
