// Not for the worker's script: some bundlers cannot split that.

import { hostFunctions, type Process } from "./imports.js";

/** The host functions. A page whose programs use no files never loads the code for those. */
export async function functionsFor(module: WebAssembly.Module, process: Process) {
  const functions = hostFunctions(process);
  if (WebAssembly.Module.imports(module).some(({ name }) => name.startsWith("file_"))) {
    functions.files = (await import("../files/index.js")).fileFunctions(process);
  }
  return functions;
}
