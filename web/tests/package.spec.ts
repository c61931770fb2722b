// The public API: in Chromium under a strict content security policy, and in Node.

import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import * as inNode from "nytrix";
import { test } from "./fixtures.js";

const SQUARE = `use std.core
fn square(int x) int { x * x }
assert_eq(square(21), 441, "square")
print(square(21))
`;

async function compileAndRun({ compile, run }: typeof inNode, source: string) {
  const build = await compile(source);
  return build.ok ? run(build.wasm) : build.diagnostics;
}

const PRINTED_441 = { stdout: "441\n", stderr: "", exitCode: 0, ending: "exit" };

test("a program compiles and runs in Chromium", async ({ fresh }) => {
  expect(await fresh.evaluate(compileAndRun, SQUARE)).toEqual(PRINTED_441);
});

test("a program compiles and runs in Node", async () => {
  expect(await compileAndRun(inNode, SQUARE)).toEqual(PRINTED_441);
});

test("the exports are the documented ones", () => {
  const manifest = JSON.parse(readFileSync(new URL("../package.json", import.meta.url), "utf8"));
  expect(Object.keys(inNode).sort()).toEqual(
    `Panic check compile createSession evaluate format frontend initialize inspect instantiate run
    specialize version`.split(/\s+/),
  );
  expect(inNode.version).toBe(manifest.version);
});

test("a panic gives its place and status 1", async ({ nytrix }) => {
  const result = await nytrix.evaluate(compileAndRun, 'use std.core\nprint(1)\npanic("oh no")');
  expect(result).toMatchObject({ stdout: "1\n", exitCode: 1, ending: "exit" });
  expect(result).toMatchObject({ stderr: expect.stringMatching(/oh no/) });
  expect(result).toMatchObject({ stderr: expect.stringContaining("main.ny:3:") });
});

test("source as editors save it runs, as text and as bytes", async () => {
  const saved = (text: string) => `\ufeff#!/usr/bin/env ny\n${text}`.replaceAll("\n", "\r\n");
  const main = saved('use "./été.ny"\nuse empty\nprint(text())');
  const module = saved('fn text() {\n\t"""é\nà"""\n}');
  for (const contents of [module, Buffer.from(module)]) {
    const files = { "entrée.ny": main, "été.ny": contents, "empty.ny": "" };
    const build = await inNode.compile({ files, entry: "entrée.ny" });
    expect(build.ok && (await inNode.run(build.wasm)).stdout).toBe("é\nà\n");
  }
});

test("what spoils source is named", async () => {
  const spoiled = {
    "UTF-16": Buffer.from("\ufeffprint(1)", "utf16le"),
    "Latin-1": Buffer.from('print("é")', "latin1"),
    "smart quote": "print(“a”)",
    "non-breaking space": "print(1,\u00a02)",
  };
  for (const [cause, contents] of Object.entries(spoiled)) {
    const { diagnostics } = await inNode.check({ files: { "a.ny": contents }, entry: "a.ny" });
    expect(diagnostics[0]?.rendered).toContain(cause);
  }
});

test("a range indexes the JavaScript string", async ({ nytrix }) => {
  const source = '\ufeffuse std.core\r\n;; é \ud800\r\nprint("😀", gone)\r\n';
  const { ok, diagnostics } = await nytrix.evaluate(({ check }, text) => check(text), source);
  expect(ok).toBe(false);
  expect(diagnostics).toHaveLength(1);
  const offset = source.indexOf("gone");
  expect(diagnostics[0]).toMatchObject({
    code: expect.stringMatching(/^E\d+$/),
    severity: "error",
    message: expect.stringContaining("gone"),
    file: "main.ny",
    range: {
      start: { offset, line: 3, column: 13 },
      end: { offset: offset + 4, line: 3, column: 17 },
    },
    rendered: expect.stringContaining("main.ny:3:"),
  });
});

test("a range stays true after a #line directive", async () => {
  const source = '#line 40 "template.txt"\ndef a = gone\n';
  const [diagnostic] = (await inNode.check(source)).diagnostics;
  expect(diagnostic).toMatchObject({
    file: "main.ny",
    range: { start: { offset: source.indexOf("gone"), line: 2 } },
    rendered: expect.stringContaining("template.txt:40:"),
  });
});

test("applying a fix mends the program", async () => {
  const source = 'use std.core\ndef total = "😀"\nprint(totl)\n';
  const fix = (await inNode.check(source)).diagnostics[0]?.fix;
  const { start, end } = fix?.range ?? {};
  const mended = source.slice(0, start?.offset) + fix?.replacement + source.slice(end?.offset);
  expect(mended).toBe(source.replace("totl", "total"));
});

test("files import one another, and may be bytes", async () => {
  const files = {
    "app/start.ny": 'use std.core\nuse "../twice.ny" (twice)\nprint(twice(4))',
    "./twice.ny": new TextEncoder().encode("fn twice(x) { 2 * x }"),
  };
  const build = await inNode.compile({ files, entry: "app/start.ny" });
  expect(build.diagnostics).toEqual([]);
  expect(build.ok && (await inNode.run(build.wasm)).stdout).toBe("8\n");
});

test("a wrong argument is a TypeError that names it", async () => {
  const compile = inNode.compile as (...anything: unknown[]) => Promise<unknown>;
  const mistakes: [unknown[], string][] = [
    [[], "the source must be"],
    [[{ files: {} }], "the source must be"],
    [[{ files: { "a.ny": 1 }, entry: "a.ny" }], "the file `a.ny` must be"],
    [["", { optLevel: 4 }], "`optLevel` must be one of 0, 1, 2, 3"],
    [["", { optlevel: 2 }], "there is no option `optlevel`"],
  ];
  for (const [inputs, message] of mistakes) {
    await expect(compile(...inputs)).rejects.toThrow(TypeError);
    await expect(compile(...inputs)).rejects.toThrow(message);
  }
});

test("the compiler is fetched once, and not on import", async ({ fresh }) => {
  const fetches = await fresh.evaluate(async ({ check }) => {
    const count = () =>
      performance.getEntriesByType("resource").filter(({ name }) => name.endsWith(".wasm")).length;
    const before = count();
    await Promise.all([check(""), check("")]);
    await check("");
    return [before, count()];
  });
  expect(fetches).toEqual([0, 1]);
});

for (const form of ["url", "bytes", "module"] as const) {
  test(`initialize takes the compiler as ${form}, also after a failure`, async ({
    fresh,
    page,
  }) => {
    await page.route("**/compiler_bg.wasm", (route) => route.fulfill({ status: 404 }));
    await expect(fresh.evaluate(({ initialize }) => initialize())).rejects.toThrow(
      /cannot load the Nytrix compiler: .* status 404/,
    );
    await fresh.evaluate(async ({ initialize }, chosen) => {
      const url = "../generated/compiler_bg.wasm?elsewhere";
      const bytes = await (await fetch(url)).arrayBuffer();
      await initialize({ wasm: { url, bytes, module: await WebAssembly.compile(bytes) }[chosen] });
    }, form);
    expect(await fresh.evaluate(compileAndRun, SQUARE)).toEqual(PRINTED_441);
  });
}

test("after the compiler traps, the next call gets a new instance", async ({ fresh }) => {
  const crash = fresh.evaluate(async ({ initialize, compile }) => {
    const { instantiateStreaming } = WebAssembly;
    let memory: unknown;
    WebAssembly.instantiateStreaming = async (...inputs) => {
      const result = await instantiateStreaming(...inputs);
      memory = result.instance.exports.memory;
      return result;
    };
    await initialize();
    // No source is known to crash the compiler, but this does.
    new Uint8Array((memory as WebAssembly.Memory).buffer).fill(0xff);
    await compile("");
  });
  await expect(crash).rejects.toThrow(
    /the Nytrix compiler crashed.*a bug in the compiler.*Please report it/s,
  );
  expect(await fresh.evaluate(compileAndRun, SQUARE)).toEqual(PRINTED_441);
});

test("dumps come only when asked for", async () => {
  expect((await inNode.compile(SQUARE)).dumps).toEqual({});
  const texts = ["tokens", "ast", "rawNyir", "nyir", "cfg", "wat"] as const;
  for (const name of texts) {
    const { dumps } = await inNode.compile(SQUARE, { optLevel: 0, dumps: [name] });
    expect(dumps).toEqual({ [name]: expect.stringContaining("square") });
  }
  const { dumps } = await inNode.compile("print(gone)", { dumps: ["ast", "wat"] });
  expect(dumps).toEqual({ ast: expect.stringContaining("gone") });
});

test("each pass starts from the counts that the one before left", async () => {
  const { passes = [] } = (await inNode.compile(SQUARE, { dumps: ["passes"] })).dumps;
  expect(passes.some(({ before, after }) => after.instructions < before.instructions)).toBe(true);
  expect(passes.slice(1).map((it) => it.before)).toEqual(passes.slice(0, -1).map((it) => it.after));
  expect(passes.filter(({ name, nyir }) => !name || !nyir)).toEqual([]);
});

test("the imports are those that the engine finds", async () => {
  const long = "f".repeat(200);
  for (const source of ["", SQUARE, `extern "host" { fn ${long}() int }\nprint(${long}())`]) {
    const { wasm = new Uint8Array(), imports } = await inNode.compile(source);
    const found = WebAssembly.Module.imports(new WebAssembly.Module(wasm));
    expect(imports).toEqual(found.map(({ module, name }) => ({ module, name })));
  }
});

test("format gives the text, or the syntax errors", async ({ nytrix }) => {
  const formatted = await nytrix.evaluate(({ format }) => format('\ufeffprint( "😀",1 )\r\n'));
  expect(formatted).toEqual({ ok: true, text: '\ufeffprint("😀", 1)\r\n', diagnostics: [] });
  const broken = await inNode.format('print("😀" 1)');
  expect(broken).toMatchObject({ ok: false, diagnostics: [{ range: { start: { offset: 11 } } }] });
  expect(broken.text).toBeUndefined();
  await expect(inNode.format({} as never)).rejects.toThrow("must be a string");
});

test("inspect takes and gives UTF-16 offsets", async () => {
  const library = ';; 😀\nfn twice(int n) {\n"Doubles."\nn * 2 }';
  const main = 'use "./lib.ny" (twice)\nprint("😀😀😀😀", twice(1))';
  const project = { files: { "app.ny": main, "lib.ny": library }, entry: "app.ny" };
  const offset = main.lastIndexOf("twice");
  expect(await inNode.inspect(project, { offset: offset + 1 })).toMatchObject({
    hover: {
      range: { start: { offset }, end: { offset: offset + 5 } },
      signature: "fn twice(int n) int",
      docs: "Doubles.",
    },
    definition: { file: "lib.ny", range: { start: { offset: library.indexOf("twice") } } },
    completions: expect.arrayContaining([{ name: "twice", detail: "fn twice(int n) int" }]),
  });
  const place = { file: "lib.ny", offset: library.lastIndexOf("n") };
  expect((await inNode.inspect(project, place)).hover?.signature).toContain("int n");
});

test("inspect answers at every offset, and refuses what is not one", async () => {
  const source = 'def s = "😀"\ns.';
  for (let offset = 0; offset <= source.length + 1; offset++) {
    expect((await inNode.inspect(source, { offset })).completions).toEqual(expect.any(Array));
  }
  expect((await inNode.inspect(source, { file: "gone.ny", offset: 3 })).hover).toBeUndefined();
  await expect(inNode.inspect(source, { offset: -1 })).rejects.toThrow("`offset` must be");
});
