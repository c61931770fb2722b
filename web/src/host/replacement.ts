// Lets an embedder put its own functions in the place of this host's.

import { type HostFunctions, IMPORT_MODULE, type Process, view } from "./imports.js";

/**
 * Gives host functions by name. `view` gives a range of the module's memory, valid until the
 * function returns. To wait for a promise, give a `WebAssembly.Suspending` in place of a function.
 */
export type ImportReplacer = (
  builtIn: Readonly<Record<string, (...args: (number | bigint)[]) => unknown>>,
  view: (address: number, size: number) => Uint8Array,
) => Record<string, object>;

export function replaceImports(
  functions: HostFunctions,
  replacer: ImportReplacer,
  process: Process,
): void {
  const groups: Record<string, unknown>[] = Object.values(functions);
  const builtIn = Object.assign({}, ...groups);
  const replacements = replacer(builtIn, (address, size) => view(process, address, size));
  for (const [name, replacement] of Object.entries(replacements)) {
    const group = groups.find((group) => Object.hasOwn(group, name));
    if (!group) throw new TypeError(`there is no host function \`${name}\``);
    group[name] = replacement;
  }
}

/** An import can suspend only if `main` was called for a promise. */
export function entryPoint(main: () => number, imports: WebAssembly.Imports) {
  const supplied = Object.values(imports[IMPORT_MODULE] ?? {});
  if (supplied.every((value) => typeof value === "function")) return main;
  return Reflect.get(WebAssembly, "promising")(main) as () => Promise<number>;
}
