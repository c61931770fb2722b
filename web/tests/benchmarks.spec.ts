// The benchmarks, compiled and run in Chromium. Only their output counts here, not their speed.

import { readdirSync, readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { test } from "./fixtures.js";

const ROOT = new URL("../../tests/bench/", import.meta.url);
const read = (path: string) => readFileSync(new URL(path, ROOT), "utf8");
const programs = readdirSync(ROOT, { recursive: true, encoding: "utf8" }).filter((path) =>
  path.endsWith(".ny"),
);

for (const program of programs.sort()) {
  test(program, async ({ nytrix }) => {
    const result = await nytrix.evaluate(async ({ compile, run }, source) => {
      const build = await compile(source);
      return build.ok ? run(build.wasm) : build.diagnostics.map(({ rendered }) => rendered);
    }, read(program));
    const stdout = read(program.replace(/\w+\.ny$/, "expected.out"));
    expect(result).toEqual({ stdout, stderr: "", exitCode: 0, ending: "exit" });
  });
}
