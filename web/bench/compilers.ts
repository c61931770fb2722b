// The two compilers that run inside a JavaScript engine, behind one interface.

import { readdirSync } from "node:fs";
import asc from "assemblyscript/asc";
import { compile, run } from "nytrix";

export type Wasm = Uint8Array<ArrayBuffer>;

export interface Compiler {
  title: string;
  /** The name of its language for `gen-source`. */
  language: string;
  helloWorld: string;
  /** What a page downloads to use it. */
  files: URL[];
  compile(source: string): Promise<Wasm>;
  /** Runs a module that it made, and gives what that prints. */
  outputOf(wasm: Wasm): Promise<string>;
}

const locate = (name: string) => new URL(import.meta.resolve(name));

function nytrixScripts(): URL[] {
  const folder = new URL(".", locate("nytrix"));
  const paths = readdirSync(folder, { recursive: true, encoding: "utf8" });
  const forPages = paths.filter((path) => path.endsWith(".js") && !path.startsWith("cli"));
  return [...forPages, "../generated/compiler.js"].map((path) => new URL(path, folder));
}

export const nytrix: Compiler = {
  title: "Nytrix -O2",
  language: "ny",
  helloWorld: 'use std.core\nprint("Hello, world!")\n',
  files: [locate("nytrix/compiler.wasm"), ...nytrixScripts()],
  async compile(source) {
    const { wasm, diagnostics } = await compile(source, { optLevel: 2 });
    if (!wasm) throw new Error(diagnostics.map(({ rendered }) => rendered).join("\n"));
    return wasm;
  },
  outputOf: async (wasm) => (await run(wasm)).stdout,
};

export const assemblyScript: Compiler = {
  title: "asc -O3",
  language: "ts",
  helloWorld: 'export function main(): void { console.log("Hello, world!"); }\n',
  files: ["assemblyscript/asc", "assemblyscript", "binaryen", "long"].map(locate),
  async compile(source) {
    let wasm: Wasm | undefined;
    const { error, stderr } = await asc.main(["main.ts", "-O3", "-o", "main.wasm"], {
      readFile: (name) => (name === "main.ts" ? source : null),
      writeFile(name, contents) {
        if (name === "main.wasm") wasm = contents as Wasm;
      },
      listFiles: () => [],
    });
    if (!wasm) throw new Error(`${error?.message}\n${stderr}`);
    return wasm;
  },
  async outputOf(wasm) {
    let printed = "";
    const env = {
      "console.log"(address: number) {
        // A string is UTF-16, and the word before it holds its size.
        const bytes = Buffer.from(memory.buffer);
        const end = address + bytes.readUInt32LE(address - 4);
        printed += `${bytes.toString("utf16le", address, end)}\n`;
      },
      abort() {
        throw new Error("the program aborted");
      },
    };
    const { instance } = await WebAssembly.instantiate(wasm, { env });
    const { memory, main } = instance.exports as { memory: WebAssembly.Memory; main(): void };
    main();
    return printed;
  },
};
