// Calls between JavaScript and compiled programs, in Node.

import { expect, test } from "@playwright/test";
import { compile, type InstantiateOptions, instantiate, Panic, run } from "nytrix";

async function build(names: string, source: string) {
  const result = await compile(`module lib(${names}) use std.core\n${source}`);
  if (!result.ok) throw new Error(result.diagnostics.map(({ rendered }) => rendered).join("\n"));
  return result.wasm;
}

/** Gives the function `f` of a program, whose source starts on line 2. */
async function load(source: string, options?: InstantiateOptions) {
  type Exports = { f(...values: unknown[]): unknown };
  return (await instantiate<Exports>(await build("f", source), options)).exports.f;
}

function thrownBy(action: () => unknown): unknown {
  try {
    action();
  } catch (error) {
    return error;
  }
  throw new Error("nothing was thrown");
}

const TYPES = `struct Point { int x, f64 y }
enum Shape { Dot(Point at), Blank }
enum Maybe<T> { Just(T item), Nothing }`;

/** A type, a value of it, and the text that Nytrix gives that value. */
const ROUND_TRIPS: [string, unknown, string][] = [
  ["int", -(2n ** 63n), "-9223372036854775808"],
  ["u8", 255, "255"],
  ["u64", 2n ** 64n - 1n, "18446744073709551615"],
  ["f64", 0.1, "0.1"],
  ["bool", false, "false"],
  ["bigint", -(10n ** 30n), `-1${"0".repeat(30)}`],
  ["str", "\ufeffé\0😀", "\ufeffé\0😀"],
  ["?int", null, "nil"],
  ["list<f64>", [1, 2.5], "[1, 2.5]"],
  ["list<u64>", [1, 2n ** 63n], "[1, 9223372036854775808]"],
  ["list<bigint>", [1n], "[1]"],
  ["dict<f64, int>", new Map([[Number.NaN, 5]]), "{nan: 5}"],
  ["Maybe<Point>", { $variant: "Just", item: { x: 1, y: 2 } }, "Maybe.Just(Point(1, 2))"],
  ["?u64", 2n ** 64n - 1n, "18446744073709551615"],
  ["dict<int, list<bool>>", new Map([[1, [true]]]), "{1: [true]}"],
  ["set<int>", new Set([3, 1]), "{3, 1}"],
  ["Point", { x: 1, y: 2.5 }, "Point(1, 2.5)"],
  ["Shape", { $variant: "Dot", at: { x: 1, y: 2 } }, "Shape.Dot(Point(1, 2))"],
  ["Shape", { $variant: "Blank" }, "Shape.Blank"],
  ["Result<int, int>", { ok: true, value: 1 }, "ok(1)"],
  ["Result<int, int>", { ok: false, error: 2 }, "err(2)"],
  ["any", [null, 1, 1.5, 2n ** 64n], "[nil, 1, 1.5, 18446744073709551616]"],
];

for (const [type, value, text] of ROUND_TRIPS) {
  test(`${type} ${JSON.stringify(text)} crosses to an export, to the host, and back`, async () => {
    const seen: unknown[] = [];
    const f = await load(
      `${TYPES}
      extern "host" { fn echo(${type} x, str text) ${type} }
      fn f(${type} x) ${type} { echo(x, str(x)) }`,
      { host: { echo: (...values) => seen.push(...values) && values[0] } },
    );
    expect(f(value)).toEqual(value);
    expect(seen).toEqual([value, text]);
  });
}

test("for any, the value decides the type", async () => {
  const f = await load("fn f(x) { [type(x), x] }");
  expect(f(2)).toEqual(["int", 2]);
  expect(f(-0)).toEqual(["float", -0]);
  expect(f(undefined)).toEqual(["none", null]);
  expect(f(Uint8Array.of(0, 255))).toEqual(["bytes", Uint8Array.of(0, 255)]);
  expect(f({ a: 1 })).toEqual(["dict", new Map([["a", 1]])]);
  expect(f(new Set([[1, 2]]))).toEqual(["set", new Set([[1, 2]])]);
});

test("a tuple's lone argument is the type of every item", async () => {
  const f = await load("fn f(tuple<f64> all) { def any untyped = all  type(untyped[1]) }");
  expect(f([1, 2])).toBe("float");
  expect(() => f([1, "a"])).toThrow("all[1] must be a number");
});

test("what does not fit is named: a type argument, a tuple's length, a group, a char", async () => {
  const f = await load(`${TYPES}\nfn f(Maybe<u8> m, tuple<int, str> t, number n, char c) { 1 }`);
  const just = (item: number) => ({ $variant: "Just", item });
  expect(f(just(1), [1, "a"], 1.5, "é")).toBe(1);
  expect(() => f(just(300), [1, "a"], 1, "a")).toThrow("m.item must be within the range of u8");
  expect(() => f(just(1), [1], 1, "a")).toThrow("t must be an array of 2");
  expect(() => f(just(1), [1, "a"], "1", "a")).toThrow("`n` must be of the type number");
  expect(() => f(just(1), [1, "a"], 1, "ab")).toThrow("`c` must be of the type char");
});

test("types that share a name stay apart", async () => {
  const main = `module m(f)\nuse other as o\nstruct P { int u }\nstruct nullable { int w }
    fn f(P own, o.P theirs, nullable odd) { own.u + len(theirs.v) + odd.w }`;
  const files = { "main.ny": main, "other.ny": "struct P { str v }" };
  const { wasm = new Uint8Array(), dts } = await compile({ files, entry: "main.ny" });
  const { exports } = await instantiate<{ f: (...values: unknown[]) => unknown }>(wasm);
  expect(exports.f({ u: 1 }, { v: "ab" }, { w: 4 })).toBe(7);
  expect(dts).toContain('own: Types["P"], theirs: Types["P#2"]');
});

test("a range crosses", async () => {
  const f = await load("fn f(range r) { [[r[0], r[1], r[2]], r] }");
  const range = { start: 1, stop: 8, step: 3 };
  expect(f(range)).toEqual([[1, 4, 7], range]);
});

test("a value that does not fit is a TypeError that says where", async () => {
  const f = await load(`${TYPES}\nfn f(u8 n, list<Shape> shapes, extra) int { shapes.len }`);
  const cycle: unknown[] = [];
  cycle.push(cycle);
  const mistakes: [unknown[], string][] = [
    [[1], "f(n, shapes, extra) was given 1"],
    [[256, [], 0], "f: n must be within the range of u8"],
    [[0.5, [], 0], "f: n must be a safe integer"],
    [[1, "ab", 0], "f: shapes must be an array"],
    [[1, [{}], 0], "f: shapes[0].$variant must be one of Dot, Blank"],
    [[1, [{ $variant: "Dot", at: { x: 1 } }], 0], "f: shapes[0].at.y must be a number"],
    [[1, [], new Date()], "f: extra must be plain data"],
    [[1, [], cycle], "nested at most 100 deep"],
  ];
  for (const [values, message] of mistakes) {
    expect(() => f(...values)).toThrow(TypeError);
    expect(() => f(...values)).toThrow(message);
  }
  expect(f(1, [{ $variant: "Blank" }], 0)).toBe(1);
});

test("top-level statements run once, and state outlives a panic", async () => {
  let printed = "";
  const f = await load(
    `mut total = 0 print("start")
    fn f(int n) int {
      if n < 0 { panic("negative") }
      total += n
      total
    }`,
    { onOutput: (text) => (printed += text) },
  );
  expect(f(2)).toBe(2);
  const error = thrownBy(() => f(-1));
  expect(error).toBeInstanceOf(Panic);
  expect(error).toMatchObject({ file: "main.ny", line: 4 });
  expect(String(error)).toMatch(/^Panic: main\.ny:4:\d+: negative$/);
  expect(f(3)).toBe(5);
  expect(printed).toBe("start\n");
});

test("an exception of the host is a panic that the program may catch", async () => {
  const exception = new Error("offline");
  const ask = (n: number) => {
    if (n > 0) throw exception;
    return "not an int";
  };
  const f = await load(
    `extern "host" { fn ask(int n) int }
    fn f(int n, bool guarded) {
      if !guarded { return ask(n) }
      try { return ask(n) } catch e { return f"caught {e}" }
    }`,
    { host: { ask } },
  );
  expect(f(1, true)).toBe("caught offline");
  expect(f(0, true)).toContain("the result of ask must be");
  expect(thrownBy(() => f(1, false))).toHaveProperty("cause", exception);
});

test("a host function may call an export", async () => {
  const f: (n: number) => unknown = await load(
    `extern "host" { fn again(int n) str }
    fn f(int n) str { n == 0 ? "." : f"<{n}" + again(n - 1) + ">" }`,
    { host: { again: (n) => f(n) } },
  );
  expect(f(2)).toBe("<2<1.>>");
});

test("large arguments survive collections and the growth of memory", async () => {
  const f = await load("fn f(list<str> a, list<str> b) list<str> { a + b }");
  const words = Array.from({ length: 100_000 }, (_, index) => `word ${index}`);
  for (let round = 0; round < 3; round++) {
    expect(String(f(words, words)) === String([words, words])).toBe(true);
  }
});

test("after a stack overflow the instance refuses calls", async () => {
  const f = await load("fn f(int n) int { n == 0 ? 0 : f(n + 1) ^^ f(n + 2) }");
  expect(f(0)).toBe(0);
  expect(() => f(1)).toThrow("the program has stopped");
  expect(() => f(0)).toThrow("the program has stopped");
});

test("a module that cannot start says why", async () => {
  const wasm = await build("f", 'extern "host" { fn valueOf() int }\nfn f() int { valueOf() }');
  await expect(instantiate(wasm, { host: {} })).rejects.toThrow("lacks the function `valueOf`");
  await expect(run(wasm)).rejects.toThrow("use `instantiate`");
  await expect(load('fn f() { }\npanic("no")', { onOutput() {} })).rejects.toThrow("status 1");
});
