// The command `nytrix`, from outside its process. `ny` is the judge of what it should do.

import { readdirSync, readFileSync, symlinkSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { test as base, expect } from "@playwright/test";
import { version } from "nytrix";
import { Scratch, SILENT_SUCCESS } from "./scratch.js";

const BIN = fileURLToPath(new URL("../dist/cli/bin.js", import.meta.url));
const NY = process.env.NY ?? "ny";

// biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from it.
const test = base.extend<{ here: Scratch }>({ here: ({}, use) => Scratch.lend(use) });

function nytrix(here: Scratch, ...args: string[]) {
  return here.run(process.execPath, [BIN, ...args]);
}

function expectSameAsNy(
  here: Scratch,
  args: string[],
  options: Parameters<Scratch["run"]>[2] = {},
) {
  const result = here.run(process.execPath, [BIN, ...args], options);
  expect(result).toEqual(here.run(NY, args, options));
  return result;
}

/** In the script, `nytrix` is the command. */
function shell(here: Scratch, script: string) {
  const env = { ...process.env, NODE: process.execPath, BIN };
  return here.run("bash", ["-c", `nytrix() { "$NODE" "$BIN" "$@"; }\n${script}`], { env });
}

test("a program gets its arguments, input and environment, and gives its status", ({ here }) => {
  here.write({
    "a b.ny": 'use std.core\nuse std.os\nprint(args(), input())\neprint(env("E"))\nexit(3)',
  });
  expect(
    expectSameAsNy(here, ["-O1", "a b.ny", "-o", "--", "😀"], { input: "line\n", env: { E: "é" } }),
  ).toEqual({
    status: 3,
    stdout: "[a b.ny, -o, --, 😀] line\n",
    stderr: "é\n",
  });
  expect(expectSameAsNy(here, ["-"], { input: "print(6 * 7)" }).stdout).toBe("42\n");
});

test("imports are found on the disk, and a linked file is one module", ({ here }) => {
  here.write({
    "app/main.ny": 'use "../lib.ny"\nuse "./link.ny"\nuse above\nuse far\nprint(near() + away())',
    "lib.ny": 'print("once")',
    "ny_modules/above/mod.ny": "fn near() { 1 }",
    "packages/far.ny": "fn away() { 2 }",
  });
  symlinkSync("../lib.ny", here.path("app/link.ny"));
  const env = { ...process.env, NYTRIX_PKG_PATH: here.path("packages") };
  expect(expectSameAsNy(here, ["app/main.ny"], { env }).stdout).toBe("once\n3\n");
});

test("errors, panics and overflows are reported", ({ here }) => {
  here.write({
    "wrong.ny": "def total = 1\nprint(totl)",
    "panics.ny": 'print(1)\npanic("oh no")',
    "deep.ny": "fn deep(int n) int { n == 0 ? 0 : deep(n - 1) % 7 + 1 }\nprint(deep(300000), 1)",
    "endless.ny": "fn deep(int n) int { deep(n + 1) % 7 + 1 }\nprint(deep(0))",
    "many.ny": "print(gone)\n".repeat(22),
  });
  for (const file of ["wrong.ny", "panics.ny", "endless.ny", "missing.ny"]) {
    expect(expectSameAsNy(here, [file]).status).toBe(1);
  }
  expect(expectSameAsNy(here, ["deep.ny"]).status).toBe(0);
  expect(nytrix(here, "many.ny").stderr).toMatch(/\n2 more errors not shown\n$/);
  expect(nytrix(here, ".")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("directory"),
  });
});

test("-o writes the module that ny does, which then runs", ({ here }) => {
  here.write({ "a.ny": "print(6 * 7)", "bad.wasm": "text" });
  expect(nytrix(here, "-O0", "-o", "a.wasm", "a.ny")).toEqual(SILENT_SUCCESS);
  here.run(NY, ["-O0", "-o", "ny.wasm", "a.ny"]);
  expect(readFileSync(here.path("a.wasm"))).toEqual(readFileSync(here.path("ny.wasm")));
  expect(shell(here, "nytrix a.wasm && nytrix -o - a.ny | nytrix -").stdout).toBe("42\n42\n");
  expect(nytrix(here, "bad.wasm").stderr).toContain("error: cannot run `bad.wasm`");
});

test("-o loses nothing", ({ here }) => {
  const files = {
    "a.ny": "print(1)",
    "b.ny": "print(gone)",
    script: "print(2)",
    "old.wasm": "old",
  };
  here.write(files);
  expect(nytrix(here, "-o", "b.ny", "a.ny").status).toBe(2);
  expect(nytrix(here, "-o", "./script", "script").status).toBe(2);
  expect(nytrix(here, "-o", "old.wasm", "b.ny").status).toBe(1);
  expect(nytrix(here, "-o", "no/a.wasm", "a.ny").stderr).toContain("cannot write `no/a.wasm`");
  const left = readdirSync(here.folder).map((it) => [it, readFileSync(here.path(it), "utf8")]);
  expect(Object.fromEntries(left)).toEqual(files);
});

test("output is bytes, and a closed pipe ends the program in silence", ({ here }) => {
  here.write({ "raw.ny": 'print("\\xff")', "flood.ny": 'while true { print("y") }' });
  expect(shell(here, "nytrix raw.ny | od -An -tx1").stdout.trim()).toBe("ff 0a");
  const result = shell(here, "set -o pipefail; nytrix flood.ny | head -n 1");
  expect(result).toEqual({ status: 141, stdout: "y\n", stderr: "" });
});

test("a prompt shows before the input is read", ({ here }) => {
  here.write({ "ask.ny": 'use std.core\nprint("name?")\nprint("hello", input())' });
  const answer = '{ read -r prompt; echo "$prompt Ann" >&3; cat; }';
  const script = `mkfifo answers; exec 3<>answers; nytrix ask.ny <answers | ${answer}`;
  expect(shell(here, script).stdout).toBe("hello name? Ann\n");
});

test("a poll for a key does not wait", ({ here }) => {
  here.write({ "poll.ny": "use std.core.term\nprint(poll_key(), poll_key())", keys: "a" });
  const script = "mkfifo idle; nytrix poll.ny 0<>idle; nytrix poll.ny <keys";
  expect(shell(here, script)).toEqual({ ...SILENT_SUCCESS, stdout: "0 0\n97 0\n" });
});

test("a terminal gives its size and raw keys, and is put back after a panic", ({ here }) => {
  here.write({
    "game.ny": `use std.core use std.core.term use std.os.time
      tui_begin()
      print(get_terminal_size(), poll_key())
      while poll_key() != 3 { msleep(1) }
      panic("lost")`,
    "session.sh": `stty cols 100 rows 30; before=$(stty -g)
      "$NODE" "$BIN" game.ny
      test "$before" = "$(stty -g)" && echo restored`,
  });
  const player = `{ read -r line; echo "$line"; printf '\\3' >keys; cat; }`;
  const script = `mkfifo keys; script -qc "bash session.sh" /dev/null 0<>keys | ${player}`;
  const [during, after] = shell(here, script).stdout.split("\x1b[?1049l");
  expect(during).toContain("[100, 30] 0\r\n");
  expect(after).toMatch(/lost.*restored/s);
});

test("help, the version, and a wrong command line", ({ here }) => {
  expect(nytrix(here, "--help").stdout).toContain("Usage: nytrix");
  expect(nytrix(here, "-V").stdout).toBe(`nytrix ${version}\n`);
  for (const args of [[], ["-o"], ["-O4", "a.ny"], ["--fast", "a.ny"]]) {
    const { status, stderr } = nytrix(here, ...args);
    expect([status, stderr]).toEqual([2, expect.stringMatching(/^error: .*\n\n.*--help/)]);
  }
});
