// In Chromium, the compiler must do just what `ny` does, and its modules must behave as expected.

import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { expect, type JSHandle } from "@playwright/test";
import { allCases, type Case, pendingTests } from "./cases.js";
import { type Package, test } from "./fixtures.js";

const LEVELS = [0, 1, 2, 3] as const;
type Level = (typeof LEVELS)[number];

const pending = pendingTests();
const cases = allCases().filter((it) => !/native|llvm/.test(it.directive("needs") ?? ""));

test("the cases are found", () => {
  expect(cases.map(({ name }) => name.split("/")[0])).toEqual(
    expect.arrayContaining(["run", "reject"]),
  );
});

for (const it of cases) {
  const rejects = it.name.startsWith("reject/");
  const isPending = (level: Level) => pending.has(it.name) || pending.has(`${it.name}::O${level}`);
  const levels = (rejects ? [2 as const] : LEVELS).filter((level) => !isPending(level));

  (levels.length > 0 ? test : test.skip)(it.name, async ({ nytrix }) => {
    for (const level of levels) {
      await test.step(`O${level}`, () =>
        (rejects ? expectRejection : expectRun)(nytrix, it, level));
    }
  });
}

async function expectRun(nytrix: JSHandle<Package>, it: Case, level: Level): Promise<void> {
  const { diagnostics, digest, ran } = await inBrowser(nytrix, it, level);
  expect(ran, diagnostics.join("\n")).toBeDefined();
  expect(ran?.stdout, ran?.stderr).toBe(it.sibling("out"));
  expect(ran?.stderr).toContain(it.directive("stderr") ?? "");
  expect(ran?.exitCode).toBe(Number(it.directive("exit") ?? 0));
  expect(digest, "the module differs from that of ny").toBe(natively(it, level).digest);
}

async function expectRejection(nytrix: JSHandle<Package>, it: Case, level: Level): Promise<void> {
  const { diagnostics, digest } = await inBrowser(nytrix, it, level);
  expect(digest, "the case was accepted").toBeUndefined();
  expect(diagnostics).not.toEqual([]);
  const { stderr } = natively(it, level);
  for (const rendered of diagnostics) expect(stderr).toContain(rendered.trimEnd());
}

function inBrowser(nytrix: JSHandle<Package>, it: Case, optLevel: Level) {
  const job = {
    entry: it.entry,
    encodedFiles: it.files(),
    options: { ...it.options(), optLevel },
    needsFiles: it.directive("needs") === "files",
    input: { args: it.words("args"), stdin: it.sibling("in") },
  };
  return nytrix.evaluate(
    async ({ compile, run }, { entry, encodedFiles, options, needsFiles, input }) => {
      const decode = (base64: string) =>
        Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0));
      const files = Object.fromEntries(encodedFiles.map(([path, data]) => [path, decode(data)]));
      const build = await compile({ files, entry }, options);
      const diagnostics = build.diagnostics.map(({ rendered }) => rendered);
      if (!build.ok) return { diagnostics };

      const hash = new Uint8Array(await crypto.subtle.digest("SHA-256", build.wasm));
      const digest = btoa(String.fromCharCode(...hash));
      const folder = needsFiles ? new Map([["tmp/", ""]]) : undefined;
      return { diagnostics, digest, ran: await run(build.wasm, { ...input, folder }) };
    },
    job,
  );
}

function natively(it: Case, level: Level): { stderr: string; digest: string | undefined } {
  const ny = process.env.NY;
  if (!ny) throw new Error("NY must be the path of ny; `cargo xtask test browser` sets it");
  const module = test.info().outputPath(`O${level}.wasm`);
  const flags = ["--target", "wasm32", `-O${level}`, ...it.words("flags"), "-o", module];
  const { error, status, stderr } = spawnSync(ny, [...flags, it.entry], {
    cwd: it.folder,
    encoding: "utf8",
    timeout: 60_000,
  });
  if (error) throw error;
  const hash = status === 0 ? createHash("sha256").update(readFileSync(module)) : undefined;
  return { stderr, digest: hash?.digest("base64") };
}
