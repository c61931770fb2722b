// Runs a module with the standard streams of this process.

import { workerData } from "node:worker_threads";
import { compileModule } from "../host/admission.js";
import { Batches, batchedFunctions } from "../host/batches.js";
import { execute } from "../host/execute.js";
import type { HostFunctions, Process } from "../host/imports.js";
import { newProcess } from "../host/process.js";
import { describe, toBytes } from "../options.js";
import { Failure } from "./failure.js";
import { Input } from "./input.js";
import { Terminal } from "./terminal.js";

/** Gives the exit status. */
export async function runProgram(wasm: Uint8Array, name: string, args: string[]): Promise<number> {
  const terminal = new Terminal(workerData.terminalSize);
  const batches = new Batches((batch) => {
    for (const { stream, bytes } of batch) terminal.write(stream, bytes);
  });
  const env = process.env as Record<string, string>;
  const program = { ...newProcess({ env }, batches), args: [name, ...args].map(toBytes) };
  const functions = batchedFunctions(program, batches);
  connectInput(functions, program, batches);
  functions.terminal.terminal_size = () => terminal.size();
  functions.terminal.terminal_mode = (raw: number) => {
    batches.flush();
    terminal.setRaw(raw !== 0);
  };

  try {
    const module = await compileModule(wasm as BufferSource);
    const { exitCode, reason } = await execute(module, functions, program);
    batches.flush();
    if (reason) throw new Failure(reason, exitCode);
    return exitCode;
  } catch (error) {
    if (error instanceof Failure) throw error;
    throw new Failure(`cannot run \`${name}\`: ${describe(error)}`);
  } finally {
    terminal.restore();
  }
}

function connectInput(functions: HostFunctions, program: Process, batches: Batches): void {
  const input = new Input();
  const readUnread = functions.input.read as (data: number, capacity: number) => number;
  /** Whether a poll has made the next read already, perhaps to find the end of the input. */
  let hasRead = false;

  functions.input.read = (data: number, capacity: number) => {
    batches.flush();
    if (!hasRead && program.unreadInput.length === 0) program.unreadInput = input.read();
    hasRead = false;
    return readUnread(data, capacity);
  };
  functions.input.input_ready = () => {
    batches.flush();
    if (hasRead || program.unreadInput.length > 0) return 1;
    const bytes = input.poll();
    hasRead = bytes !== undefined;
    if (bytes) program.unreadInput = bytes;
    return Number(hasRead);
  };
}
