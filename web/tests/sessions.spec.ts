// Formulas, sessions and frozen modules.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import {
  type CompileOptions,
  type CompileResult,
  compile,
  createSession,
  evaluate,
  type FrontendResult,
  frontend,
  instantiate,
  Panic,
  type Session,
  type SessionOptions,
  specialize,
} from "nytrix";
import { test } from "./fixtures.js";

const ROOT = new URL("../..", import.meta.url);

function succeeded<T extends CompileResult | FrontendResult>(result: T) {
  expect(result.diagnostics).toEqual([]);
  return result as T & { ok: true };
}

async function start(
  source: string,
  bindings: CompileOptions["bindings"],
  options?: SessionOptions,
) {
  return createSession(succeeded(await compile(source, { bindings })).wasm, options);
}

test("each example of the guide prints what it says", () => {
  const guide = readFileSync(new URL("docs/embedding.md", ROOT), "utf8");
  const examples = [...guide.matchAll(/```js\n(.*?)```/gs)].map(([, code = ""]) => code);
  expect(examples.length).toBeGreaterThan(1);
  const env = { ...process.env, FORCE_COLOR: "0" };
  for (const code of examples) {
    const said = [...code.matchAll(/console\.log.* \/\/ (.*)/g)].map(([, line]) => `${line}\n`);
    const command = ["--input-type=module", "--eval", code];
    expect(execFileSync("node", command, { cwd: ROOT, encoding: "utf8", env })).toBe(said.join(""));
  }
});

test("a session keeps its limit on time in a page", async ({ nytrix }) => {
  const outcomes = await nytrix.evaluate(async ({ compile, createSession }) => {
    const { wasm } = await compile("while n < 0 {}\nn * 2", { bindings: { n: "int" } });
    const session = await createSession(wasm as Uint8Array<ArrayBuffer>, { timeoutMs: 30 });
    return [4, -1, 4].map((n) => {
      try {
        return session.run({ n });
      } catch (error) {
        return ((error as Error).cause as Error).name;
      }
    });
  });
  expect(outcomes).toEqual([8, "TimeoutError", "TimeoutError"]);
});

for (const count of [0, 1, 2, 3, 4, 5]) {
  test(`a formula of ${count} numbers checks each, and outlives a panic`, async () => {
    const names = ["a", "b", "c", "d", "e"].slice(0, count);
    const digits = names.reduce((sum, name) => `(${sum}) * 10 + ${name}`, "0");
    const source = `def n = ${digits}\nif n % 10 == 9 { panic("nine") }\nn`;
    const session = await start(source, Object.fromEntries(names.map((name) => [name, "int"])));
    const values = Object.fromEntries(names.map((name, index) => [name, index + 1]));
    for (const name of names) {
      const { [name]: _, ...others } = values;
      expect(() => session.run(others)).toThrow(`\`${name}\` has no value`);
      expect(() => session.run({ ...values, [name]: 0.5 })).toThrow(
        `${name} must be a safe integer`,
      );
    }
    if (count > 0)
      expect(() => session.run({ ...values, [String(names.at(-1))]: 9 })).toThrow(Panic);
    expect(session.run({ ...values, unused: "ignored" })).toBe(
      Number("012345".slice(0, count + 1)),
    );
  });
}

test("a session has only what it is granted, and shares nothing", async () => {
  const source = 'use std.os\nfile_write("out", text)\nfile_read("in")';
  await expect(start(source, { text: "str" })).rejects.toThrow("`files` was not granted");
  const folder = new Map([["in", "x"]]);
  const granted = await start(source, { text: "str" }, { capabilities: ["files"], folder });
  const other = await start(source, { text: "str" }, { capabilities: ["files"] });
  expect(granted.run({ text: "y" })).toEqual({ ok: true, value: "x" });
  expect(other.run({ text: "z" })).toMatchObject({ ok: false });
  expect(folder.get("out")).toEqual(new TextEncoder().encode("y"));
});

test("limits hold through sleep, host functions and allocation", async () => {
  const limits = { timeoutMs: 30, maxMemoryBytes: 4 << 20, onOutput() {} };
  const sleeper = await start(
    "use std.os.time\nsleep(9999)",
    {},
    { ...limits, capabilities: ["clock"] },
  );
  expect(() => sleeper.run()).toThrow("it ran out of time");
  const source = 'extern "host" { fn tick() }\nwhile true { try { tick() } catch {} }';
  const caller = await start(source, {}, { ...limits, host: { tick() {} } });
  expect(() => caller.run()).toThrow("it ran out of time");
  const hoarder = await start('len("a" * n)', { n: "int" }, { ...limits, timeoutMs: undefined });
  expect(hoarder.run({ n: 1000 })).toBe(1000);
  expect(() => hoarder.run({ n: 8 << 20 })).toThrow("it ran out of memory");
  expect(() => hoarder.run({ n: 1 })).toThrow("has stopped");
});

test("a plug-in keeps a limit on time only if it is interruptible", async () => {
  const source = "module plug(spin)\nfn spin(bool on) int { while on {}\n1 }";
  const plain = succeeded(await compile(source)).wasm;
  await expect(createSession(plain, { timeoutMs: 30 })).rejects.toThrow("`interruptible`");
  const { wasm } = succeeded(await compile(source, { interruptible: true }));
  await expect(instantiate(wasm)).rejects.toThrow("use `createSession`");
  const session = await createSession(wasm, { timeoutMs: 30 });
  expect(session.call("spin", false)).toBe(1);
  expect(() => session.run()).toThrow("not a formula");
  expect(() => session.call("toString")).toThrow("no function `toString`");
  expect(() => session.call("spin", true)).toThrow("it ran out of time");
});

test("a session cannot be called from its callbacks", async () => {
  const source = 'extern "host" { fn back() }\ntry { back() } catch why { return why }\n"called"';
  const session: Session = await start(source, {}, { host: { back: () => session.run() } });
  for (const _ of [1, 2])
    expect(session.run()).toBe("a session cannot be called from its callbacks");
});

test("a formula has declarations, and no value comes from a prototype", async () => {
  const bindings = { valueOf: "any", rate: "f64" };
  const { wasm, dts } = succeeded(await compile("[valueOf, rate].len", { bindings }));
  expect(dts).toContain("type Bindings = {\n  valueOf: unknown;\n  rate: number;\n}");
  expect(dts).toContain("type Result = number | bigint;");
  const session = await createSession(wasm);
  expect(() => session.run({ rate: 1 })).toThrow("`valueOf` has no value");
});

test("undefined is nil where it is given", async () => {
  const session = await start("x ?? 7", { x: "?int" });
  expect(session.run({ x: undefined })).toBe(7);
  expect(() => session.run({})).toThrow("`x` has no value");
});

test("a call that fails among its arguments leaves none of them behind", async () => {
  const limits = { maxMemoryBytes: 16 << 20, host: { h() {} } };
  const source = 'extern "host" { fn h(any a, any b) }\ntry { h(x, fn() { 1 }) } catch _ { 0 }';
  const caller = await start(source, { x: "bytes" }, limits);
  for (let run = 0; run < 100; run++) expect(caller.run({ x: new Uint8Array(500_000) })).toBe(0);

  const taker = await start("len(a) + len(b)", { a: "bytes", b: "bytes" }, limits);
  const [a, b] = [new Uint8Array(1), new Uint8Array(32 << 20)];
  expect(() => taker.run({ a, b })).toThrow("it ran out of memory");
  expect(() => taker.run({ a, b: a })).toThrow("has stopped");
});

test("evaluate infers the declaration", async () => {
  expect(await evaluate("a / b", { a: 7, b: 2 })).toBe(3);
  expect(await evaluate("a / b", { a: 7.5, b: 2 })).toBe(3.75);
  expect(
    await evaluate('row["n"] + len(xs) + (gap ?? 1)', { row: { n: 1 }, xs: [0], gap: null }),
  ).toBe(3);
  await expect(evaluate("a * c", { a: 1 })).rejects.toThrow(SyntaxError);
  await expect(evaluate("1", { "a b": 1 })).rejects.toThrow("cannot bind `a b`");
  await expect(evaluate("f", { f() {} })).rejects.toThrow("f must be plain data");
});

test("what was assumed is checked before each call", async () => {
  const bindings = { x: "any", zero: "f64", word: "str" };
  const general = succeeded(await frontend("zero * x * len(word)", { bindings })).module;
  const assumptions = { types: { x: "f64" }, values: { zero: -0, word: "a:é" } };
  const { module } = succeeded(await specialize(general, assumptions));
  const session = await createSession(succeeded(await compile({ module })).wasm);
  expect(session.run({ x: 1, ...assumptions.values })).toBe(-0);
  expect(() => session.run({ x: "1" })).toThrow("x must be a number");
  expect(() => session.run({ x: 1, zero: 0 })).toThrow("`zero` must be the value");
  const { ok, diagnostics } = await specialize(module, { types: { x: "int" } });
  expect([ok, diagnostics[0]?.message]).toEqual([false, expect.stringContaining("cannot become")]);
});

test("a frozen module is refused with source, when damaged, and for a contrary target", async () => {
  const { module } = succeeded(await frontend('extern "host" { fn f() }\nf()'));
  const both = { module, files: {}, entry: "a.ny" };
  await expect(compile(both)).rejects.toThrow("not both");
  const cut = await compile({ module: module.slice(0, -1) });
  expect(cut.diagnostics).toMatchObject([
    { code: "E0006", message: expect.stringContaining("cut") },
  ]);
  const forWasi = await compile({ module }, { target: "wasm32-wasi" });
  expect(forWasi.diagnostics[0]?.message).toContain("cannot be compiled for wasm32-wasi");
});

test("a module of version 1 that ny froze runs here", async ({ nytrix }) => {
  const read = (name: string) => readFileSync(new URL(`tests/frozen/v1/${name}`, ROOT));
  const stdout = await nytrix.evaluate(async ({ compile, run }, base64) => {
    const module = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
    return (await run((await compile({ module })).wasm as Uint8Array<ArrayBuffer>)).stdout;
  }, read("program.nym").toString("base64"));
  expect(stdout).toBe(read("program.out").toString());
});
