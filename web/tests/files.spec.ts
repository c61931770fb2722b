// The folder in memory. The cases that need files run on it too, in cases.spec.ts.

import { expect, test } from "@playwright/test";
import { compile, instantiate, type RunOptions, run } from "nytrix";

async function build(source: string) {
  const { wasm, diagnostics } = await compile(source);
  if (!wasm) throw new Error(diagnostics.map(({ rendered }) => rendered).join("\n"));
  return wasm;
}

async function printed(source: string, options: RunOptions = {}): Promise<string> {
  const { stdout, stderr } = await run(await build(`use std.os\n${source}`), options);
  return stdout + stderr;
}

function folderOf(files: Record<string, string>): NonNullable<RunOptions["folder"]> {
  return new Map(Object.entries(files));
}

function texts(folder: RunOptions["folder"]): Record<string, string> {
  const decode = (data: string | Uint8Array) => Buffer.from(data).toString();
  return Object.fromEntries([...(folder ?? [])].map(([path, data]) => [path, decode(data)]));
}

test("without a folder, a program reaches nothing", async () => {
  const source = 'print(is_dir("."), list_dir("/"), file_read("a"), file_write("a", ""))';
  expect(await printed(source)).toBe("false [] err(-13) err(-13)\n");
});

for (const [place, limits] of Object.entries({ here: {}, "in a worker": { timeoutMs: 100_000 } })) {
  test(`a program changes the map, ${place}`, async () => {
    const folder = folderOf({ "in/a.txt": "é", "in/b.txt": "b", "out/": "", gone: "" });
    const source = `
      walk(".", fn(path) { print(path, end=" ") })
      for n in range(5) { file_append("/out/log", f"{n}") }
      file_append("in/../in/a.txt", "!")
      print(file_remove("gone"), file_rename("in/b.txt", "b"), file_rename("in", "out/old"))`;
    expect(await printed(source, { folder, ...limits })).toBe(
      ". ./gone ./in ./in/a.txt ./in/b.txt ./out ok(0) ok(0) ok(0)\n",
    );
    expect(texts(folder)).toEqual({
      b: "b",
      "out/": "",
      "out/log": "01234",
      "out/old/": "",
      "out/old/a.txt": "é!",
    });
  });
}

test("no path leads above the folder, and none spoils the tree", async () => {
  const files = { "a/b": "b", "c/d": "d" };
  const folder = folderOf(files);
  const source = `
    print(file_read("../a/b"), file_write("a/../../x", ""), file_read("no/../a/b"))
    print(file_rename("a", "a/in"), file_rename("a", "c"), file_rename("a", "c/d"))
    print(file_rename("a/b", "c"), file_rename(".", "x"), file_write("x/", ""), file_read("\\xff"))`;
  expect((await printed(source, { folder })).split(/\s+/).join(" ")).toBe(
    "err(-13) err(-13) err(-2) err(-22) err(-5) err(-20) err(-21) err(-22) err(-21) err(-22) ",
  );
  expect(texts(folder)).toEqual(files);
});

test("the caller's bytes are not written into", async () => {
  const whole = new Uint8Array([1, 2, 3, 4]);
  const folder = new Map([["a", whole.subarray(0, 2)]]);
  await printed('file_append("a", "x")', { folder });
  expect([[...whole], [...(folder.get("a") ?? [])]]).toEqual([
    [1, 2, 3, 4],
    [1, 2, 120],
  ]);
});

test("a program cannot fill the memory with files", async () => {
  const source = `
    def chunk = bytes(50 << 20)
    print(range(6).map(fn(n) { is_ok(file_write(f"{n}", chunk)) }), file_append("0", chunk))
    print(file_remove("1"), is_ok(file_write("5", chunk)))`;
  expect(await printed(source, { folder: new Map() })).toBe(
    "[true, true, true, true, true, false] err(-28)\nok(0) true\n",
  );
});

test("an instance sees what the caller changes between calls", async () => {
  const wasm = await build(`module notes(read)
    use std.os
    fn read(str path) str { unwrap_or(file_read(path), "none") }`);
  const folder = folderOf({ a: "first" });
  const { exports } = await instantiate(wasm, { folder });
  expect(exports.read?.("a")).toBe("first");
  folder.set("new/b", "second");
  expect(exports.read?.("new/b")).toBe("second");
});

test("a wrong folder is explained", async () => {
  const runWith = (folder: unknown) => printed('file_read("a")', { folder } as RunOptions);
  await expect(runWith({ a: "" })).rejects.toThrow("`folder` must be a Map");
  for (const path of ["/a", "./a", "a/../b", "a//b", ""]) {
    await expect(runWith(folderOf({ [path]: "" }))).rejects.toThrow("not a plain relative path");
  }
  await expect(runWith(new Map([["a", 1]]))).rejects.toThrow("a string or a Uint8Array");
  await expect(runWith(folderOf({ a: "", "a/b": "" }))).rejects.toThrow("a file and a folder");
});
