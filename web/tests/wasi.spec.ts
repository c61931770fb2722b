// WASI commands, judged by a host that is not ours: Node's.

import { type SpawnSyncOptions, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { text } from "node:stream/consumers";
import { setTimeout } from "node:timers/promises";
import { expect, test } from "@playwright/test";
import { type CompileOptions, compile, type Source } from "nytrix";
import { allCases, pendingTests } from "./cases.js";

const HOST = `
  const { WASI } = require("node:wasi");
  const args = process.argv.slice(1);
  const wasi = new WASI({ version: "preview1", args, env: process.env });
  const module = new WebAssembly.Module(require("node:fs").readFileSync(args[0]));
  process.exitCode = wasi.start(new WebAssembly.Instance(module, wasi.getImportObject()));`;

/** The arguments with which Node runs the program. */
async function command(source: Source, options: CompileOptions = {}, host = HOST) {
  const build = await compile(source, { ...options, target: "wasm32-wasi" });
  if (!build.ok) throw new Error(build.diagnostics.map(({ rendered }) => rendered).join("\n"));
  const path = test.info().outputPath("command.wasm");
  writeFileSync(path, build.wasm);
  return ["--no-warnings", "--eval", host, "--", path];
}

function node(args: string[], options: SpawnSyncOptions = {}) {
  const { status, stdout, stderr } = spawnSync(process.execPath, args, options);
  return { status, stdout: String(stdout), stderr: String(stderr) };
}

// Those with arguments, input or an exit status. An engine reports a stack overflow in its own way.
const cases = allCases().filter(
  (it) =>
    it.name.startsWith("run/") &&
    !it.directive("needs") &&
    !pendingTests().has(`${it.name}::wasi`) &&
    !it.directive("stderr")?.includes("stack overflow") &&
    (it.directive("exit") || it.directive("args") || it.sibling("in")),
);

for (const it of cases) {
  test(`${it.name} in Node's WASI`, async () => {
    const files = it.files().map(([path, data]) => [path, Buffer.from(data, "base64")]);
    const args = await command({ entry: it.entry, files: Object.fromEntries(files) }, it.options());
    expect(node([...args, ...it.words("args")], { input: it.sibling("in") ?? "" })).toEqual({
      status: Number(it.directive("exit") ?? 0),
      stdout: it.sibling("out"),
      stderr: expect.stringContaining(it.directive("stderr") ?? ""),
    });
  });
}

for (const it of allCases().filter((it) => it.directive("needs") === "files")) {
  test(`${it.name} in Node's WASI`, async () => {
    const scratch = test.info().outputPath("scratch");
    mkdirSync(scratch);
    const preopens = JSON.stringify({ ".": it.folder, "/tmp": scratch });
    const host = HOST.replace("args,", `args, preopens: ${preopens},`);
    const files = it.files().map(([path, data]) => [path, Buffer.from(data, "base64")]);
    const args = await command({ entry: it.entry, files: Object.fromEntries(files) }, {}, host);
    expect(node(args, { env: {} })).toEqual({ status: 0, stdout: it.sibling("out"), stderr: "" });
  });
}

test("a command has an environment, clocks and entropy", async () => {
  const args = await command(`use std.os
    use std.math.random as random
    def start = monotonic_ns()
    sleep(0.0205)
    print(env("WORD"), monotonic_ns() - start >= 20500000, unix(), random.random())`);
  const runs = [1, 2].map(() => node(args, { env: { WORD: "año" } }).stdout.split(" "));
  for (const [word, slept, time] of runs) {
    expect([word, slept]).toEqual(["año", "true"]);
    expect(Math.abs(Number(time) - Date.now() / 1000)).toBeLessThan(600);
  }
  expect(runs[0]?.[3]).not.toBe(runs[1]?.[3]);
});

test("the first lines survive a stack overflow", async () => {
  const args = await command(`fn down(int n) int { down(n + 1) ^^ down(n + 2) }
    print("before")
    print(down(0))`);
  expect(node(args)).toMatchObject({ status: 1, stdout: "before\n" });
});

test("a flood reaches a slow reader whole, through a pipe that does not block", async () => {
  const source = `for i in range(200000) { print(i) }\nprint("x" * 100000)`;
  const host = `process.stdout._handle.setBlocking(false);${HOST}`;
  const child = spawn(process.execPath, await command(source, {}, host));
  await once(child.stdout, "readable");
  await setTimeout(200);
  const lines = [...Array(200_000).keys(), "x".repeat(100_000), ""];
  expect((await text(child.stdout)) === lines.join("\n")).toBe(true);
});

test("a closed pipe ends a command quietly", async () => {
  const child = spawn(process.execPath, await command(`while true { print("y") }`));
  child.stdout.destroy();
  const [stderr, [status]] = await Promise.all([text(child.stderr), once(child, "exit")]);
  expect({ status, stderr }).toEqual({ status: 141, stderr: "" });
});
