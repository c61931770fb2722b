// Runs a module with the standard streams of this process.

import { compileModule } from "../host/admission.js";
import { Batches, batchedFunctions } from "../host/batches.js";
import { execute } from "../host/execute.js";
import { newProcess } from "../host/process.js";
import { describe, toBytes } from "../options.js";
import { Descriptor, readSome, writeAll } from "./descriptors.js";
import { Failure, reasonFor } from "./failure.js";

/** Gives the exit status. */
export async function runProgram(wasm: Uint8Array, name: string, args: string[]): Promise<number> {
  const batches = new Batches((batch) => {
    for (const { stream, bytes } of batch) writeAll(Descriptor[stream], bytes);
  });
  const env = process.env as Record<string, string>;
  const program = { ...newProcess({ env }, batches), args: [name, ...args].map(toBytes) };
  const functions = batchedFunctions(program, batches);

  // Input is read only when it is asked for, so that a prompt shows first.
  const readUnread = functions.input.read as (data: number, capacity: number) => number;
  functions.input.read = (data: number, capacity: number) => {
    batches.flush();
    if (program.unreadInput.length === 0) program.unreadInput = readInput();
    return readUnread(data, capacity);
  };

  const { exitCode, reason } = await compileModule(wasm as BufferSource)
    .then((module) => execute(module, functions, program))
    .catch((error) => {
      throw error instanceof Failure
        ? error
        : new Failure(`cannot run \`${name}\`: ${describe(error)}`);
    });
  batches.flush();
  if (reason) throw new Failure(reason, exitCode);
  return exitCode;
}

function readInput(): Uint8Array {
  try {
    return readSome(Descriptor.stdin);
  } catch (error) {
    throw new Failure(`cannot read the input: ${reasonFor(error)}`);
  }
}
