// The TypeScript host, in Node, driven by modules that are written in WAT.

import { readFileSync } from "node:fs";
import { expect, test } from "@playwright/test";
import loadWabt from "wabt";
import { fileFunctions } from "../src/files/index.js";
import { CAPABILITIES, hostFunctions } from "../src/host/imports.js";
import { Output } from "../src/host/output.js";
import { type Capability, type RunOptions, run } from "../src/runtime.js";

const wabt = await loadWabt();

/** The table of host imports. A Rust test holds this page of the manual to `table.rs`. */
const TABLE = [
  ...readFileSync(new URL("../../docs/host-imports.md", import.meta.url), "utf8").matchAll(
    /^\| `(\w+)\((.*?)\)(?: -> (\w+))?` \| (\w+) \|/gm,
  ),
].map(([, name = "", parameters = "", result, capability]) => ({
  name,
  parameters: [...parameters.matchAll(/: (\w+)/g)].map(([, type]) => type),
  result,
  capability: capability as Capability,
}));

function declare({ name, parameters, result = "" }: (typeof TABLE)[number]): string {
  const type = `(param ${parameters.join(" ")}) (result ${result})`.replaceAll("ptr", "i32");
  return `(import "nytrix_v1" "${name}" (func $${name} ${type}))`;
}

function assemble(text: string): Uint8Array<ArrayBuffer> {
  return new Uint8Array(wabt.parseWat("test.wat", text, { annotations: true }).toBinary({}).buffer);
}

/** A module whose `main` is `body`, then 0. It imports what `body` calls, as the table types it. */
function program(body: string, more = ""): Uint8Array<ArrayBuffer> {
  const imports = TABLE.filter(({ name }) => body.includes(`call $${name}`)).map(declare);
  return assemble(`(module ${imports.join(" ")} ${more}
    (memory (export "memory") 1)
    (data (i32.const 0) "caf\\c3\\a9\\ef\\bb\\bf")
    (func $main (export "main") (result i32) (local $before i64) ${body} (i32.const 0)))`);
}

function write(stream: number, address: number, size: number | string): string {
  const count = typeof size === "number" ? `(i32.const ${size})` : size;
  return `(call $write (i32.const ${stream}) (i32.const ${address}) ${count})`;
}

test("the host has exactly the functions of the table", () => {
  const process = {
    args: [],
    env: [],
    unreadInput: new Uint8Array(),
    output: new Output(0, undefined),
  };
  const groups = { ...hostFunctions(process), files: fileFunctions(process) };
  const actual = Object.entries(groups).flatMap(([capability, functions]) =>
    Object.entries(functions).map(([name, call]) => [
      name,
      capability,
      (call as () => void).length,
    ]),
  );
  const expected = TABLE.map((row) => [row.name, row.capability, row.parameters.length]);
  expect(actual.sort()).toEqual(expected.sort());
});

for (const { name, capability } of TABLE.filter((row) => row.capability !== "core")) {
  test(`${name} needs the capability ${capability}`, async () => {
    const wasm = program(`(return (i32.const 7)) call $${name} unreachable`);
    const others = CAPABILITIES.filter((other) => other !== capability);
    await expect(run(wasm, { capabilities: others })).rejects.toThrow(`\`${capability}\` was not`);
    expect((await run(wasm, { capabilities: [capability] })).exitCode).toBe(7);
  });
}

test("exit ends the program at once, and needs no capability", async () => {
  const wasm = program(`${write(2, 0, 3)} (call $exit (i32.const 3)) ${write(1, 0, 3)}`);
  const result = await run(wasm, { capabilities: [] });
  expect(result).toEqual({ stdout: "", stderr: "caf", exitCode: 3, ending: "exit" });
});

test("output comes in order, in whole characters", async () => {
  const wasm = program(write(1, 0, 4) + write(2, 5, 3) + write(1, 4, 1) + write(1, 3, 1));
  const heard: string[] = [];
  const result = await run(wasm, { onOutput: (text, stream) => heard.push(`${stream} ${text}`) });
  expect(heard).toEqual(["stdout caf", "stderr \ufeff", "stdout é", "stdout \ufffd"]);
  expect(result).toMatchObject({ stdout: "café\ufffd", stderr: "\ufeff" });
});

test("a flood of output ends at the limit", async () => {
  const result = await run(program(`(loop ${write(1, 0, 3)} (br 0))`), { maxOutputBytes: 3001 });
  expect(result).toEqual({
    stdout: `${"caf".repeat(1000)}c`,
    stderr: "error: the program wrote more than 3001 bytes\n",
    exitCode: 1,
    ending: "output-limit",
  });
});

test("writes see memory that has grown", async () => {
  const grow = "(drop (memory.grow (i32.const 1))) (i32.store8 (i32.const 70000) (i32.const 33))";
  const { stdout } = await run(program(write(1, 0, 3) + grow + write(1, 70_000, 1)));
  expect(stdout).toBe("caf!");
});

test("read hands out standard input in pieces, then 0", async () => {
  const read = "(call $read (i32.const 100) (i32.const 4))";
  const wasm = program(`${write(1, 100, read)} ${write(2, 100, read)} (return ${read})`);
  const result = await run(wasm, { stdin: "abcdé" });
  expect(result).toMatchObject({ stdout: "abcd", stderr: "é", exitCode: 0 });
});

test("arguments follow the program's name, and report their whole size", async () => {
  const args = ["première"];
  const read = (index: number) =>
    `(call $arg_read (i32.const ${index}) (i32.const 0) (i32.const 2))`;
  expect((await run(program("(return (call $arg_count))"), { args })).exitCode).toBe(2);
  expect((await run(program(`(return ${read(1)})`), { args })).exitCode).toBe(9);
  expect((await run(program(`(return ${read(2)})`), { args })).exitCode).toBe(-1);
  expect((await run(program(`(drop ${read(1)}) ${write(1, 0, 3)}`), { args })).stdout).toBe("prf");
});

test("the clocks and sleep count nanoseconds", async () => {
  const slept = await run(
    program(`(local.set $before (call $clock_monotonic))
      (call $sleep (i64.const -5)) (call $sleep (i64.const 20000000))
      (return (i64.ge_s (i64.sub (call $clock_monotonic) (local.get $before)) (i64.const 20000000)))`),
  );
  expect(slept.exitCode).toBe(1);

  const minute = () => Math.floor(Date.now() / 60_000);
  const before = minute();
  const { exitCode } = await run(
    program("(return (i32.wrap_i64 (i64.div_s (call $clock_wall) (i64.const 60000000000))))"),
  );
  expect(exitCode).toBeGreaterThanOrEqual(before);
  expect(exitCode).toBeLessThanOrEqual(minute());
});

test("entropy differs from call to call", async () => {
  const { exitCode } = await run(program("(return (i64.ne (call $entropy) (call $entropy)))"));
  expect(exitCode).toBe(1);
});

test("without a terminal a frame is plain output, and no window opens", async () => {
  const open = "(call $window_open (i32.const 1) (i32.const 1) (i32.const 0) (i32.const 3))";
  const wasm = program(`(call $terminal_draw (i32.const 0) (i32.const 3))
    (return (i32.or (call $terminal_size) ${open}))`);
  expect(await run(wasm)).toMatchObject({ stdout: "caf", exitCode: 0 });
});

test("host functions can be replaced, within the capabilities and the memory", async () => {
  const draw = (size: number) => `(call $window_draw (i32.const 1) (i32.const ${size}))`;
  const frames: number[][] = [];
  const imports: RunOptions["imports"] = (builtIn, view) => ({
    window_draw(commands: number, size: number) {
      frames.push([...view(commands, size)]);
      builtIn.write?.(2, commands, size);
    },
  });
  expect(await run(program(draw(2)), { imports })).toMatchObject({ stderr: "af", exitCode: 0 });
  expect((await run(program(draw(65_536)), { imports })).ending).toBe("trap");
  expect(frames).toEqual([[97, 102]]);
  await expect(run(program(draw(2)), { imports, capabilities: [] })).rejects.toThrow("`window`");
  await expect(run(program(""), { imports: () => ({ draw() {} }) })).rejects.toThrow("`draw`");
});

test("a stack overflow is reported, and the output before it is kept", async () => {
  const wasm = program(`${write(1, 0, 3)} (call $again)`, "(func $again (call $again))");
  expect(await run(wasm)).toEqual({
    stdout: "caf",
    stderr: "error: stack overflow\n",
    exitCode: 1,
    ending: "stack-overflow",
  });
});

for (const [fault, body] of Object.entries({
  unreachable: "unreachable",
  "a range past the end of memory": write(1, 65_535, 2),
  "a negative size": write(1, 0, -1),
  "an unknown stream": write(3, 0, 1),
})) {
  test(`${fault} is a trap`, async () => {
    const result = await run(program(body));
    expect(result).toMatchObject({ stdout: "", exitCode: 1, ending: "trap" });
    expect(result.stderr).toMatch(/^error: the program trapped: .+\n$/);
  });
}

test("an error from onOutput reaches the caller", async () => {
  const onOutput = () => {
    throw new RangeError("mine");
  };
  await expect(run(program(write(1, 0, 3)), { onOutput })).rejects.toThrow("mine");
});

test("modules that are not for this host are refused", async () => {
  const section = (json: string) => program("", `(@custom "nytrix" ${JSON.stringify(json)})`);
  const importing = (from: string, name: string) =>
    program("", `(import "${from}" "${name}" (func))`);
  expect((await run(section('{"version":1}'))).exitCode).toBe(0);
  await expect(run(section('{"version":2}'))).rejects.toThrow("format version 2");
  await expect(run(section("{"))).rejects.toThrow("damaged");
  await expect(run(importing("env", "write"))).rejects.toThrow("`write` from `env`");
  await expect(run(importing("nytrix_v1", "toString"))).rejects.toThrow("`toString`");
  await expect(run(assemble("(module)"))).rejects.toThrow("not a Nytrix module");
  await expect(run(new Uint8Array([1, 2, 3]))).rejects.toThrow(WebAssembly.CompileError);
});

test("a wrong option is named", async () => {
  const runWith = (options: unknown) => run(program(""), options as RunOptions);
  await expect(runWith({ argv: [] })).rejects.toThrow("there is no option `argv`");
  await expect(runWith({ args: [1] })).rejects.toThrow("`args` must be an array of strings");
  await expect(runWith({ maxOutputBytes: -1 })).rejects.toThrow("`maxOutputBytes` must be");
  await expect(runWith(null)).rejects.toThrow("must be an object");
});
