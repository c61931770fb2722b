// Runs a program under the limits that its own thread cannot keep. `run` loads this on demand.

import { compileModule } from "../host/admission.js";
import type { End } from "../host/execute.js";
import type { Output } from "../host/output.js";
import type { RunOptions } from "../host/run.js";
import { capMemory } from "./memory.js";
import { supervise } from "./supervisor.js";

export async function executeWithin(
  wasm: BufferSource | WebAssembly.Module,
  options: RunOptions,
  output: Output,
  executeHere: (module: WebAssembly.Module) => Promise<End>,
): Promise<End> {
  const { maxMemoryBytes, timeoutMs, signal } = options;
  const capped = maxMemoryBytes === undefined ? wasm : capMemory(wasm, maxMemoryBytes);
  const module = await compileModule(capped);
  if (timeoutMs === undefined && signal === undefined) return executeHere(module);
  if (options.imports) {
    throw new TypeError("`imports` cannot reach the worker that `timeoutMs` and `signal` need");
  }
  return supervise(module, options, output);
}
