// The entry `nytrix/session`: runs compiled formulas and plug-ins, and never loads the compiler.

import type { CrossingFunction } from "../embed/bridge.js";
import { RULES as ALL, type InstantiateOptions, start, toConsole } from "../embed/instantiate.js";
import { compileModule, describeModule, POLL } from "../host/admission.js";
import type { Capability } from "../host/imports.js";
import { capMemory } from "../limits/memory.js";
import { checkOptions, type Rule, wholeNumber } from "../options.js";
import { runnerOf, type Values } from "./formula.js";
import { Warden } from "./warden.js";

export { Panic } from "../embed/bridge.js";
export type { Values };

export interface SessionOptions extends Pick<InstantiateOptions, "folder" | "host" | "onOutput"> {
  /** What the module may import besides `core`. The default is nothing. */
  capabilities?: readonly Capability[] | undefined;
  /** For the start, and then for each call. The module must be a formula, or interruptible. */
  timeoutMs?: number | undefined;
  /** The module must be given as bytes. */
  maxMemoryBytes?: number | undefined;
}

/** The declarations that `compile` gives for a formula have both of these types. */
export interface Session<Result = unknown, Bindings = Values> {
  /** Runs the formula. Each binding needs one of `values`, and the others are ignored. */
  run(values?: Bindings): Result;
  /** Calls a function in the `module` list of the entry file. */
  call(name: string, ...values: unknown[]): unknown;
}

const RULES: Record<keyof SessionOptions, Rule> = {
  capabilities: ALL.capabilities,
  folder: ALL.folder,
  host: ALL.host,
  onOutput: ALL.onOutput,
  timeoutMs: wholeNumber(2 ** 31 - 1),
  maxMemoryBytes: wholeNumber(2 ** 32),
};

/** Starts a module in a memory of its own. Its calls are synchronous. */
export async function createSession<Result = unknown, Bindings = Values>(
  wasm: BufferSource | WebAssembly.Module,
  options: SessionOptions = {},
): Promise<Session<Result, Bindings>> {
  checkOptions(options, RULES);
  const { timeoutMs, maxMemoryBytes, capabilities = [] } = options;
  const capped = maxMemoryBytes === undefined ? wasm : capMemory(wasm, maxMemoryBytes);
  const module = await compileModule(capped);
  const polls = WebAssembly.Module.imports(module).some(({ name }) => name === POLL);
  if (timeoutMs !== undefined && !polls) {
    throw new TypeError("`timeoutMs` needs a module that was compiled as `interruptible`");
  }

  const warden = new Warden(timeoutMs ?? Number.POSITIVE_INFINITY);
  const onOutput = warden.listening(options.onOutput ?? toConsole());
  const [functions, bridge, exports] = await start(
    module,
    { ...options, capabilities, onOutput },
    (builtIn, supplied) => warden.watch(builtIn, supplied),
  );
  const { formula } = describeModule(module);
  const callable = new Map(Object.entries(functions));
  const run: CrossingFunction = formula ? runnerOf(formula, bridge, exports, warden) : refuseToRun;
  return {
    run,
    call(name, ...values) {
      const exported = callable.get(name);
      if (!exported) throw new TypeError(`the module exports no function \`${name}\``);
      warden.reset();
      return exported(...values);
    },
  };
}

function refuseToRun(): never {
  throw new TypeError("the module is not a formula: it was compiled without `bindings`");
}
