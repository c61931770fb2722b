import { admit, compileModule, describeModule } from "../host/admission.js";
import { CAPABILITIES, type HostFunctions } from "../host/imports.js";
import { functionsFor } from "../host/on-demand.js";
import { newDecoder, type OutputListener, type Stream } from "../host/output.js";
import { newProcess, PROCESS_RULES, type ProcessOptions } from "../host/process.js";
import { checkOptions, type Rule } from "../options.js";
import { Bridge, type CrossingFunction } from "./bridge.js";

export interface InstantiateOptions extends ProcessOptions {
  /** The functions that the program declares with `extern "host"`. */
  host?: Readonly<Record<string, CrossingFunction>> | undefined;
}

export interface Instance<Exports = Record<string, CrossingFunction>> {
  /** The functions in the `module` list of the entry file. */
  exports: Exports;
}

export const RULES: Record<keyof InstantiateOptions, Rule> = {
  ...PROCESS_RULES,
  host: { expected: "an object", accepts: (value) => typeof value === "object" && value !== null },
};

/**
 * Runs the top-level statements of a compiled module, and gives its exported functions. Without
 * `onOutput`, what the program prints goes to the console.
 */
export async function instantiate<Exports = Record<string, CrossingFunction>>(
  wasm: BufferSource | WebAssembly.Module,
  options: InstantiateOptions = {},
): Promise<Instance<Exports>> {
  checkOptions(options, RULES);
  const [exports] = await start(await compileModule(wasm), options);
  return { exports: exports as Exports };
}

/** Runs the top-level statements. `adapt` may change the module's imports before that. */
export async function start(
  module: WebAssembly.Module,
  options: InstantiateOptions,
  adapt?: (builtIn: HostFunctions, supplied: WebAssembly.ModuleImports) => void,
): Promise<[wrapped: Record<string, CrossingFunction>, Bridge, raw: WebAssembly.Exports]> {
  const { functions = [], host = [], records = [] } = describeModule(module);
  const bridge = new Bridge(records);
  const supplied = Object.fromEntries(
    host.map((signature) => {
      const given = options.host?.[signature.name];
      if (typeof given !== "function" || given === Reflect.get(Object.prototype, signature.name)) {
        throw new TypeError(`the option \`host\` lacks the function \`${signature.name}\``);
      }
      return [signature.name, bridge.imported(signature, given.bind(options.host))];
    }),
  );
  const process = newProcess(options, streamTo(options.onOutput ?? toConsole()));
  const builtIn = await functionsFor(module, process);
  adapt?.(builtIn, supplied);
  const imports = admit(module, builtIn, options.capabilities ?? CAPABILITIES, supplied);

  const { exports } = await WebAssembly.instantiate(module, imports);
  process.memory = exports.memory as WebAssembly.Memory;
  bridge.start(exports);
  const wrapped = functions.map((signature) => [signature.name, bridge.exported(signature)]);
  return [Object.fromEntries(wrapped), bridge, exports];
}

/** Keeps nothing: an instance may live, and print, for ever. */
function streamTo(listener: OutputListener) {
  const decoders = { stdout: newDecoder(), stderr: newDecoder() };
  return {
    write(stream: Stream, bytes: Uint8Array): void {
      const text = decoders[stream].decode(bytes, { stream: true });
      if (text) listener(text, stream);
    },
  };
}

/** A console takes only whole lines. */
export function toConsole(): OutputListener {
  const unfinished = { stdout: "", stderr: "" };
  return (text, stream) => {
    const end = text.lastIndexOf("\n");
    if (end >= 0) {
      console[stream === "stdout" ? "log" : "error"](unfinished[stream] + text.slice(0, end));
      unfinished[stream] = "";
    }
    unfinished[stream] += text.slice(end + 1);
  };
}
