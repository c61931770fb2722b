// Runs the module that argument 1 names: Nytrix, a WASI command, or AssemblyScript.
// Its output goes to standard output, and the processor seconds that it took to standard error.

import { readFileSync } from "node:fs";
import { WASI } from "node:wasi";
import { run } from "../../web/src/runtime.js";

/** Instantiates a module, runs it, and gives its exit status. */
type Runner = (module: WebAssembly.Module) => number | Promise<number>;

const runNytrix: Runner = async (module) => {
  const { stdout, stderr, exitCode } = await run(module);
  printed += stdout;
  if (stderr) process.stderr.write(stderr);
  return exitCode;
};

const runWasi: Runner = (module) => {
  const wasi = new WASI({ version: "preview1", returnOnExit: true });
  return wasi.start(new WebAssembly.Instance(module, { wasi_snapshot_preview1: wasi.wasiImport }));
};

const runAssemblyScript: Runner = (module) => {
  const env = {
    "console.log"(address: number) {
      // A string is UTF-16, and the word before it holds its size.
      const bytes = Buffer.from(memory.buffer);
      printed += `${bytes.toString("utf16le", address, address + bytes.readUInt32LE(address - 4))}\n`;
    },
    abort() {
      throw new Error("the program aborted");
    },
  };
  const { exports } = new WebAssembly.Instance(module, { env });
  const { memory, main } = exports as { memory: WebAssembly.Memory; main(): void };
  main();
  return 0;
};

function runnerFor(module: WebAssembly.Module): Runner {
  const imports = new Set(WebAssembly.Module.imports(module).map((entry) => entry.module));
  if (imports.has("wasi_snapshot_preview1")) return runWasi;
  return imports.has("env") ? runAssemblyScript : runNytrix;
}

let printed = "";
const module = new WebAssembly.Module(readFileSync(process.argv[2] ?? ""));
const runner = runnerFor(module);

const before = process.cpuUsage();
process.exitCode = await runner(module);
const { user, system } = process.cpuUsage(before);

process.stdout.write(printed);
process.stderr.write(`${(user + system) / 1e6}\n`);
