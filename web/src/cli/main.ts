// `nytrix FILE`: compiles a program, then writes it or runs it.

import { isatty } from "node:tty";
import { version } from "../index.js";
import { withCompiler } from "../loader.js";
import { describe } from "../options.js";
import type { CompileResult, Diagnostic } from "../types.js";
import { HELP, type Job, parseCommandLine } from "./command-line.js";
import { Descriptor, say, writeAll } from "./descriptors.js";
import { Disk, STDIN_NAME, withSlashes } from "./disk.js";
import { Failure } from "./failure.js";
import { runProgram } from "./program.js";

const MAX_ERRORS = 20;
const INTERNAL_ERROR_STATUS = 101;

async function main(words: string[]): Promise<number> {
  const request = parseCommandLine(words);
  if (typeof request === "object") return perform(request);
  writeAll(Descriptor.stdout, request === "help" ? HELP : `nytrix ${version}\n`);
  return 0;
}

async function perform({ file, args, output, optLevel }: Job): Promise<number> {
  const disk = new Disk();
  const entry = file === "-" ? STDIN_NAME : withSlashes(file);
  const compiled = compiledModule(disk, entry);
  if (compiled && output) throw Failure.usage(`\`${entry}\` is already compiled`);

  const wasm = compiled ?? (await build(disk, entry, optLevel));
  if (!output) return runProgram(wasm, entry, args);
  if (output !== "-") disk.save(output, wasm);
  else if (isatty(Descriptor.stdout)) throw Failure.usage("a module is not text; redirect it");
  else writeAll(Descriptor.stdout, wasm);
  return 0;
}

/** Undefined for source, and for a file that cannot be read, which the compiler will report. */
function compiledModule(disk: Disk, path: string): Uint8Array | undefined {
  try {
    const contents = disk.contents(path);
    const magic = String.fromCharCode(...(contents?.subarray(0, 4) ?? []));
    return path.endsWith(".wasm") || magic === "\0asm" ? contents : undefined;
  } catch {
    return undefined;
  }
}

async function build(disk: Disk, entry: string, optLevel: Job["optLevel"]): Promise<Uint8Array> {
  const request = { entry, files: [], optLevel };
  const { wasm, diagnostics }: CompileResult = await withCompiler((compiler) =>
    compiler.compileFromDisk(request, disk),
  );
  show(diagnostics);
  if (!wasm) throw new Failure("");
  return wasm;
}

function show(diagnostics: Diagnostic[]): void {
  const withheld = diagnostics.filter(({ severity }) => severity === "error").slice(MAX_ERRORS);
  let warnings = 0;
  for (const diagnostic of diagnostics) {
    if (diagnostic === withheld[0]) break;
    if (diagnostic.severity === "warning" && ++warnings > MAX_ERRORS) continue;
    say(`${diagnostic.rendered.trimEnd()}\n\n`);
  }
  mentionRest(warnings - MAX_ERRORS, "warning");
  mentionRest(withheld.length, "error");
}

function mentionRest(count: number, kind: string): void {
  if (count > 0) say(`${count} more ${kind}${count === 1 ? "" : "s"} not shown\n`);
}

process.exitCode = await main(process.argv.slice(2)).catch((error) => {
  if (describe(error)) say(`error: ${describe(error)}\n`);
  return error instanceof Failure ? error.status : INTERNAL_ERROR_STATUS;
});
