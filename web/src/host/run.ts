import { checkOptions, type Rule } from "../options.js";
import { admit, compileModule } from "./admission.js";
import { CAPABILITIES, Exit, hostFunctions, type Process } from "./imports.js";
import { Output, OutputLimit } from "./output.js";
import { newProcess, PROCESS_RULES, type ProcessOptions } from "./process.js";
import { entryPoint, type ImportReplacer, replaceImports } from "./replacement.js";

export interface RunOptions extends ProcessOptions {
  /** Ends a program that writes more, counting both streams. The default is 64 MiB. */
  maxOutputBytes?: number | undefined;
  /** Replaces host functions, as to give the program a terminal or a window. */
  imports?: ImportReplacer | undefined;
}

/** How a run ended. A panic is an `exit` with status 1. Later versions may add endings. */
export type Ending = "exit" | "stack-overflow" | "trap" | "output-limit";

export interface RunResult {
  stdout: string;
  stderr: string;
  exitCode: number;
  ending: Ending;
}

const DEFAULT_OUTPUT_LIMIT = 64 * 2 ** 20;
// Engines cannot make a string much longer than this.
const GREATEST_OUTPUT_LIMIT = 256 * 2 ** 20;

const RULES: Record<keyof RunOptions, Rule> = {
  ...PROCESS_RULES,
  imports: { expected: "a function", accepts: (value) => typeof value === "function" },
  maxOutputBytes: {
    expected: "a whole number from 0 to 256 MiB",
    accepts: (value) =>
      Number.isInteger(value) && Number(value) >= 0 && Number(value) <= GREATEST_OUTPUT_LIMIT,
  },
};

/**
 * Runs a compiled program to its end, on the calling thread.
 *
 * Whatever the program does, the promise resolves. It rejects if an option is wrong, if the module
 * is not one that this host can run, or if `onOutput` throws.
 */
export async function run(
  wasm: BufferSource | WebAssembly.Module,
  options: RunOptions = {},
): Promise<RunResult> {
  checkOptions(options, RULES);
  const output = new Output(options.maxOutputBytes ?? DEFAULT_OUTPUT_LIMIT, options.onOutput);
  const process = newProcess(options, output);
  const module = await compileModule(wasm);
  const functions = hostFunctions(process);
  if (options.imports) replaceImports(functions, options.imports, process);
  const imports = admit(module, functions, options.capabilities ?? CAPABILITIES);

  const end = await callMain(module, imports, process).catch((error) => explain(error, output));
  return { stdout: output.close("stdout"), stderr: output.close("stderr"), ...end };
}

type End = Pick<RunResult, "exitCode" | "ending">;

async function callMain(
  module: WebAssembly.Module,
  imports: WebAssembly.Imports,
  process: Process,
): Promise<End> {
  const { exports } = await WebAssembly.instantiate(module, imports);
  const { memory, main } = exports as { memory: WebAssembly.Memory; main(): number };
  process.memory = memory;
  return { exitCode: await entryPoint(main, imports)(), ending: "exit" };
}

function explain(error: unknown, output: Output): End {
  const failure = (ending: Ending, message: string): End => {
    output.report(message);
    return { exitCode: 1, ending };
  };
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
