// The `.d.ts` of a module, judged by TypeScript.

import { expect, test } from "@playwright/test";
import { compile } from "nytrix";
import { declarationsOf } from "../src/embed/declarations.js";
import { Scratch, SILENT_SUCCESS } from "./scratch.js";

async function declarations(source: string): Promise<string> {
  const { dts, diagnostics } = await compile(source);
  return dts ?? diagnostics.map(({ rendered }) => rendered).join("\n");
}

function expectToCheck(dts: string, usage: string): Promise<void> {
  return Scratch.lend(async (scratch) => {
    const imports = 'import type { Exports, Host, Types } from "./program.js";';
    const prelude = `${imports}\ndeclare const exports: Exports;`;
    scratch.write({ "program.d.ts": dts, "use.mts": `${prelude}\n${usage}` });
    expect(scratch.typeCheck("use.mts")).toEqual(SILENT_SUCCESS);
  });
}

test("the declarations read as a person would write them", async () => {
  const source = `module m(grow) use std.core
    struct Size { f64 width, str unit }
    struct Private { int n }
    extern "host" { fn log(str text) }
    fn grow(Size size, f64 by) Size { log(str(Private(1))) Size(size.width * by, size.unit) }`;
  expect(await declarations(source)).toBe(`export type Exports = {
  grow: (size: Types["Size"], by: number) => Types["Size"];
}

export type Host = {
  log: (text: string) => void;
}

export interface Types {
  Size: { width: number; unit: string };
}
`);
});

test("TypeScript accepts the right uses and refuses the wrong ones", async () => {
  const dts = await declarations(`module m(total, count, find, depth, pair, anything, big, row)
    use std.core
    enum Tree { Leaf, Node(Tree left, list<Tree> rest) }
    extern "host" { fn rate(str currency, list<u8> digits) f64 }
    fn total(list<f64> prices, str currency) f64 { sum(prices) * rate(currency, [1]) }
    fn count(dict<str, int> stock, set<str> names) dict<str, int> { stock }
    fn find(?str name, bytes data) Result<i32, str> { err("no") }
    fn depth(Tree tree) ?Tree { tree }
    fn pair(range steps) { (1.5, "a") }
    fn row(tuple<f64> all, tuple<str, bool> two) { 0 }
    fn anything(value) { value }
    fn big(bigint n) bigint { n }`);
  await expectToCheck(
    dts,
    `const total: number = exports.total([9.5, 20], "EUR") + exports.total(new Float64Array(), "");
    const stock: Map<string, number | bigint> = exports.count({ nuts: 1n }, ["a"]);
    exports.count(stock, new Set(["a"]));
    const found = exports.find(null, new Uint8Array());
    const text: string = found.ok ? found.value.toFixed() : found.error;
    const leaf: Types["Tree"] = { $variant: "Leaf" };
    const tree = exports.depth({ $variant: "Node", left: leaf, rest: [leaf] });
    if (tree?.$variant === "Node") exports.depth(tree.left);
    const items: unknown[] = exports.pair({ start: 0, stop: 3, step: 1 });
    const big: bigint = exports.big(1);
    const host: Host = { rate: (currency, digits) => currency.length + digits[0] };
    // @ts-expect-error
    exports.total(["9.5"], "EUR");
    // @ts-expect-error
    exports.total([]);
    exports.row([1, 2, 3], ["a", true]);
    // @ts-expect-error
    exports.row([1], ["a", "b"]);
    // @ts-expect-error
    exports.depth({ $variant: "Node", left: leaf });
    // @ts-expect-error
    exports.depth(leaf).$variant;
    // @ts-expect-error
    exports.anything(1).length;
    // @ts-expect-error
    const lacking: Host = {};`,
  );
});

test("a name is only ever a name", async () => {
  const names = ["new", "this", "Map", "Exports", "a b", '": any };\n//\u2028\\', "1", "$1", ""];
  const slots = names.map((name) => ({ name, type: { name, arguments: [] } }));
  const dts = declarationsOf({
    functions: names.map((name) => ({ name, parameters: slots, result: "str" })),
    records: names.map((name) => ({ kind: 66, type: name, variant: name, fields: slots })),
  });
  const uses = names.map((name) => {
    const key = JSON.stringify(name).replace("\u2028", "\\u2028");
    return `{ const count: Parameters<Exports[${key}]>["length"] = ${names.length};
      const variant: Types[${key}][${key}]["$variant"] = ${key}; }`;
  });
  await expectToCheck(dts, uses.join("\n"));
});

test("a program without exports declares none", async () => {
  await expectToCheck(await declarations("print(1)"), "// @ts-expect-error\nexports.main();");
});
