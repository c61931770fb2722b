// The native backends, in a module that is fetched when machine code is first asked for.

import * as bindings from "../../generated/backends.js";
import backendsUrl from "../../generated/backends_bg.wasm?url";

export type NativeTarget = "x86_64-linux" | "aarch64-linux";

let loading: Promise<void> | undefined;

/** The machine code of every function, as text. `nyir` must have been finished for `target`. */
export async function machineCode(nyir: string, target: NativeTarget): Promise<string> {
  loading ??= load();
  await loading;
  try {
    return bindings.listing(nyir, target);
  } catch (cause) {
    // A trap leaves the instance's stack and heap as they were in mid-call.
    bindings.__wbg_reset_state();
    throw new Error(`The backend for ${target} failed: ${reasonOf(cause)}`, { cause });
  }
}

async function load(): Promise<void> {
  try {
    const response = await fetch(backendsUrl);
    if (!response.ok) throw new Error(`the server answered with status ${response.status}`);
    await bindings.default({ module_or_path: await response.arrayBuffer() });
  } catch (cause) {
    // The next call tries again.
    loading = undefined;
    const advice = "They need the network the first time.";
    throw new Error(`Cannot load the native backends: ${reasonOf(cause)}. ${advice}`, { cause });
  }
}

function reasonOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
