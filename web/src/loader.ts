// Loads the compiler's own module, and keeps one sound instance of it.

import * as bindings from "../generated/compiler.js";
import { nodeModule } from "./node.js";
import { checkOptions, describe, type Rule } from "./options.js";
import type { InitializeOptions } from "./types.js";

const RULES: Record<keyof InitializeOptions, Rule> = {
  wasm: {
    expected: "a URL, bytes or a WebAssembly.Module",
    accepts: (value) => typeof value === "string" || (typeof value === "object" && value !== null),
  },
};

const ASK_FOR_REPORT =
  "This is a bug in the compiler, not in your program. Please report it to the maintainers of " +
  "Nytrix, with the program, the options, the package's version and all of this message.";

let loading: Promise<void> | undefined;

/**
 * Loads the compiler now, or from somewhere else. `compile` and `check` call this themselves.
 * After a failure it may be called again; after a success, further calls change nothing.
 */
export async function initialize(options: InitializeOptions = {}): Promise<void> {
  checkOptions(options, RULES);
  loading ??= load(options.wasm).catch((cause) => {
    loading = undefined;
    throw new Error(`cannot load the Nytrix compiler: ${describe(cause)}`, { cause });
  });
  return loading;
}

export async function withCompiler<T>(use: (compiler: typeof bindings) => T): Promise<T> {
  await initialize();
  try {
    return use(bindings);
  } catch (cause) {
    // A trap leaves the instance's stack and heap as they were in mid-call.
    bindings.__wbg_reset_state();
    throw new Error(`the Nytrix compiler crashed: ${describe(cause)}\n${ASK_FOR_REPORT}`, {
      cause,
    });
  }
}

async function load(given: InitializeOptions["wasm"]): Promise<void> {
  // Bundlers recognize exactly this expression, and copy the file.
  const wasm = given ?? new URL("../generated/compiler_bg.wasm", import.meta.url);
  const source = typeof wasm === "string" || wasm instanceof URL ? await open(wasm) : wasm;
  await bindings.default({ module_or_path: source });
}

async function open(url: string | URL): Promise<Response | BufferSource> {
  const fs = nodeModule("node:fs/promises");
  if (fs && String(url).startsWith("file:")) return fs.readFile(new URL(url));

  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} answered with status ${response.status}`);
  return response;
}
