// Runs the module that argument 1 names: a WASI command, or AssemblyScript. Its output goes to
// standard output. The processor seconds that it took and the bytes of its memory go to standard error.

import { readFileSync } from "node:fs";
import { WASI } from "node:wasi";

/** Instantiates a module, runs it, and gives its exit status and its memory. */
type Runner = (module: WebAssembly.Module) => [number, WebAssembly.Memory];

const runWasi: Runner = (module) => {
  const wasi = new WASI({ version: "preview1", returnOnExit: true });
  const instance = new WebAssembly.Instance(module, { wasi_snapshot_preview1: wasi.wasiImport });
  return [wasi.start(instance), instance.exports.memory as WebAssembly.Memory];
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
  return [0, memory];
};

let printed = "";
const module = new WebAssembly.Module(readFileSync(process.argv[2] ?? ""));
const isCommand = WebAssembly.Module.exports(module).some(({ name }) => name === "_start");

const before = process.cpuUsage();
const [status, memory] = (isCommand ? runWasi : runAssemblyScript)(module);
const { user, system } = process.cpuUsage(before);

process.exitCode = status;
process.stdout.write(printed);
process.stderr.write(`${(user + system) / 1e6} ${memory.buffer.byteLength}\n`);
