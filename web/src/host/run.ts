import { checkOptions, type Rule, wholeNumber } from "../options.js";
import { compileModule } from "./admission.js";
import { type End, type Ending, execute } from "./execute.js";
import { functionsFor } from "./on-demand.js";
import { Output } from "./output.js";
import { newProcess, PROCESS_RULES, type ProcessOptions } from "./process.js";
import { type ImportReplacer, replaceImports } from "./replacement.js";

export interface RunOptions extends ProcessOptions {
  /** Ends a program that writes more, counting both streams. The default is 64 MiB. */
  maxOutputBytes?: number | undefined;
  /** Replaces host functions, as to give the program a terminal or a window. Not in a worker. */
  imports?: ImportReplacer | undefined;
  /** The program is out of memory when it needs more. The module must be given as bytes. */
  maxMemoryBytes?: number | undefined;
  /** Ends a program that runs for longer. With this, it runs in a worker. */
  timeoutMs?: number | undefined;
  /** Stops the program, and rejects with the signal's reason. With this, it runs in a worker. */
  signal?: AbortSignal | undefined;
}

export interface RunResult {
  stdout: string;
  stderr: string;
  exitCode: number;
  ending: Ending;
}

const DEFAULT_OUTPUT_LIMIT = 64 * 2 ** 20;

const RULES: Record<keyof RunOptions, Rule> = {
  ...PROCESS_RULES,
  imports: { expected: "a function", accepts: (value) => typeof value === "function" },
  // Engines cannot make a string much longer than this.
  maxOutputBytes: wholeNumber(256 * 2 ** 20),
  maxMemoryBytes: wholeNumber(2 ** 32),
  // A timer for any longer would fire at once.
  timeoutMs: wholeNumber(2 ** 31 - 1),
  signal: { expected: "an AbortSignal", accepts: (value) => value instanceof AbortSignal },
};

/**
 * Runs a compiled program to its end: on the calling thread, or in a worker if it may have to be
 * stopped.
 *
 * Whatever the program does, the promise resolves. It rejects if an option is wrong, if the module
 * is not one that this host can run, if `onOutput` throws, or if `signal` is aborted.
 */
export async function run(
  wasm: BufferSource | WebAssembly.Module,
  options: RunOptions = {},
): Promise<RunResult> {
  checkOptions(options, RULES);
  const output = new Output(options.maxOutputBytes ?? DEFAULT_OUTPUT_LIMIT, options.onOutput);
  const executeHere = async (module: WebAssembly.Module): Promise<End> => {
    const process = newProcess(options, output);
    const functions = await functionsFor(module, process);
    if (options.imports) replaceImports(functions, options.imports, process);
    return execute(module, functions, process, options.capabilities);
  };

  // Loaded on demand, so that a page which sets no limits does not pay for them.
  const { reason, ...end } =
    (options.timeoutMs ?? options.signal ?? options.maxMemoryBytes) === undefined
      ? await executeHere(await compileModule(wasm))
      : await (await import("../limits/index.js")).executeWithin(
          wasm,
          options,
          output,
          executeHere,
        );
  if (reason) output.report(reason);
  return { stdout: output.close("stdout"), stderr: output.close("stderr"), ...end };
}
