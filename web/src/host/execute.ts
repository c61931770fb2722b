// Calls a module's `main` on this thread, and says how it ended.

import { admit } from "./admission.js";
import {
  CAPABILITIES,
  type Capability,
  Exit,
  type HostFunctions,
  type Process,
} from "./imports.js";
import { OutputLimit } from "./output.js";
import { entryPoint } from "./replacement.js";

/** How a run ended. A panic is an `exit` with status 1. Later versions may add endings. */
export type Ending = "exit" | "stack-overflow" | "trap" | "output-limit" | "timeout";

export interface End {
  exitCode: number;
  ending: Ending;
  /** For the user, unless the program ended by itself. */
  reason?: string;
}

export async function execute(
  module: WebAssembly.Module,
  functions: HostFunctions,
  process: Process,
  granted: readonly Capability[] = CAPABILITIES,
): Promise<End> {
  const imports = admit(module, functions, granted);
  try {
    const { exports } = await WebAssembly.instantiate(module, imports);
    const { memory, main } = exports as { memory: WebAssembly.Memory; main(): number };
    process.memory = memory;
    return { exitCode: await entryPoint(main, imports)(), ending: "exit" };
  } catch (error) {
    return explain(error);
  }
}

export function failure(ending: Ending, reason: string): End {
  return { exitCode: 1, ending, reason };
}

/** Throws `error` again if the program was not its cause. */
export function explain(error: unknown): End {
  if (error instanceof Exit) return { exitCode: error.status, ending: "exit" };
  if (error instanceof OutputLimit) {
    return failure("output-limit", `the program wrote more than ${error.bytes} bytes`);
  }
  if (isStackOverflow(error)) return failure("stack-overflow", "stack overflow");
  if (error instanceof WebAssembly.RuntimeError) {
    return failure("trap", `the program trapped: ${error.message}`);
  }
  throw error;
}

// No standard says what is thrown: the first wording is V8's and Safari's, the second Firefox's.
function isStackOverflow(error: unknown): boolean {
  return error instanceof Error && /call stack size|too much recursion/.test(error.message);
}
