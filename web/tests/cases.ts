// Reads the conformance cases. docs/testing.md gives their format.

import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import type { CompileOptions } from "nytrix";

const ROOT = fileURLToPath(new URL("../../tests/cases", import.meta.url));

const OPTIONS_BY_FLAG = new Map<string, CompileOptions>([
  ["--strict-types", { strictTypes: true }],
  ["--ownership", { ownership: "warn" }],
  ["--ownership-strict", { ownership: "deny" }],
  ["--safe-mode", { safeMode: true }],
  ["--target=wasm32-wasi", { target: "wasm32-wasi" }],
]);

export class Case {
  readonly folder: string;
  readonly entry: string;
  readonly #text: string;

  /** `name` is the path below tests/cases. */
  constructor(readonly name: string) {
    this.folder = join(ROOT, dirname(name));
    this.entry = basename(name);
    this.#text = readFileSync(join(ROOT, name), "utf8");
  }

  directive(name: "flags" | "args" | "exit" | "stderr" | "needs"): string | undefined {
    return new RegExp(`^;; ${name}: (.*)$`, "m").exec(this.#text)?.[1];
  }

  words(name: "flags" | "args"): string[] {
    return this.directive(name)?.split(/\s+/) ?? [];
  }

  /** What the case's flags mean to the package. */
  options(): CompileOptions {
    const options = this.words("flags").map((flag) => {
      const meaning = OPTIONS_BY_FLAG.get(flag);
      if (!meaning) throw new Error(`no option is known for the flag ${flag}`);
      return meaning;
    });
    return Object.assign({}, ...options);
  }

  /** The file of the same name with another extension. */
  sibling(extension: "in" | "out"): string | undefined {
    const path = join(ROOT, this.name.replace(/ny$/, extension));
    return existsSync(path) ? readFileSync(path, "utf8") : undefined;
  }

  /** The case and everything in the `lib` beside it, as pairs of a path and Base64. */
  files(): [string, string][] {
    const library = filesUnder(this.folder).filter((path) => path.startsWith("lib/"));
    const read = (path: string) => readFileSync(join(this.folder, path), "base64");
    return [this.entry, ...library].map((path) => [path, read(path)]);
  }
}

export function allCases(): Case[] {
  const isCase = (path: string) => path.endsWith(".ny") && !path.split("/").includes("lib");
  return filesUnder(ROOT)
    .filter(isCase)
    .map((name) => new Case(name));
}

/** The tests that are known to fail: `NAME` in every mode, or `NAME::MODE`. */
export function pendingTests(): Set<string> {
  const lines = readFileSync(join(ROOT, "pending.txt"), "utf8").split("\n");
  return new Set(lines.map((line) => line.replace(/#.*/, "").trim()));
}

function filesUnder(folder: string): string[] {
  return readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((path) => statSync(join(folder, path)).isFile())
    .map((path) => path.replaceAll("\\", "/"))
    .sort();
}
