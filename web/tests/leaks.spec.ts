// An editor compiles at every keystroke, for hours, with one instance of the compiler.

import { expect, test } from "@playwright/test";
import { type CompileOptions, compile, initialize, inspect } from "nytrix";
import loadBindings from "../generated/compiler.js";

/** Each has a name that no program had before. The last three are wrong. */
const PROGRAMS: ((name: string) => string)[] = [
  (name) => `print("${name}")`,
  (name) => `fn ${name}(int n) int { n < 2 ? n : ${name}(n - 1) }\nprint(${name}(9))`,
  (name) => `fn ${name}(n) { fn(m) { n + m } }\ndef kept = ${name}(1)`,
  (name) => `struct T${name} { int ${name} }\nprint(T${name}(1).${name})`,
  (name) => `enum E { A${name}(int n), B }\nprint(match E.B { E.A${name}(n) -> n _ -> 0 })`,
  (name) => `def int ${name} = comptime { "${name}".len * 7 }\nprint(${name})`,
  (name) => `use "./lib.ny" (${name})\nprint(${name}())`,
  (name) => `use std.math\nfn ${name}(f64 x) f64 { sqrt(x) }\nprint(${name}(2.0) > 1.0)`,
  (name) => `print(${name}_gone)`,
  (name) => `def int ${name} = "text"`,
  (name) => `fn ${name}( {`,
];
const WRONG_PROGRAMS = 3;

const OPTIONS: CompileOptions[] = [
  { optLevel: 0 },
  { optLevel: 1, dumps: ["tokens", "ast", "wat"] },
  { optLevel: 2 },
  { optLevel: 3, ownership: "warn" },
];

test("2,000 compiles do not grow the compiler's memory after the first hundred", async () => {
  await initialize();
  // Once the package has loaded the compiler, this gives that same instance.
  const { memory } = await loadBindings({ module_or_path: "never read" });
  const sizes = [];
  for (let round = 0; round < 2000; round++) {
    const [name, shape] = [`a_name_too_long_to_be_held_inline_${round}`, round % PROGRAMS.length];
    const main = `use std.core\n${PROGRAMS[shape]?.(name)}`;
    const files = { "main.ny": main, "lib.ny": `fn ${name}() int { ${round} }` };
    const { ok } = await compile({ files, entry: "main.ny" }, OPTIONS[round % OPTIONS.length]);
    if (ok !== shape < PROGRAMS.length - WRONG_PROGRAMS) throw new Error(`ok is ${ok}: ${main}`);
    if (round % 7 === 0) await inspect({ files, entry: "main.ny" }, { offset: main.indexOf(name) });
    sizes.push(memory.buffer.byteLength);
  }
  expect(sizes.at(-1)).toBe(sizes[99]);
});
