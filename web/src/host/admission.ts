// Decides whether a module may run. None of its code runs before this has passed.

import type { Description } from "../embed/description.js";
import { CAPABILITIES, type Capability, type HostFunctions, IMPORT_MODULE } from "./imports.js";

const SECTION = "nytrix";
const FORMAT_VERSION = 1;
/** The host function that an interruptible module calls now and then. */
export const POLL = "nytrix:poll";

export async function compileModule(wasm: BufferSource | WebAssembly.Module) {
  return wasm instanceof WebAssembly.Module ? wasm : WebAssembly.compile(wasm);
}

/** Gives the imports of `module`, or throws an error that says why it cannot run. */
export function admit(
  module: WebAssembly.Module,
  functions: HostFunctions,
  granted: readonly Capability[],
  host: WebAssembly.ModuleImports = {},
): WebAssembly.Imports {
  describeModule(module);
  checkExport(module, "memory", "memory");
  checkExport(module, "main", "function");

  const supplied: WebAssembly.ModuleImports = {};
  for (const { module: from, name, kind } of WebAssembly.Module.imports(module)) {
    if (from === "host") {
      if (Object.hasOwn(host, name)) continue;
      const remedy = name === POLL ? "createSession" : "instantiate";
      throw new Error(`the module needs the host function \`${name}\`; use \`${remedy}\``);
    }
    const capability = CAPABILITIES.find((group) => Object.hasOwn(functions[group], name));
    if (from !== IMPORT_MODULE || kind !== "function" || !capability) {
      throw new Error(`the module imports \`${name}\` from \`${from}\`, which this host lacks`);
    }
    if (capability !== "core" && !granted.includes(capability)) {
      throw new Error(
        `the module imports \`${name}\`, and the capability \`${capability}\` was not granted`,
      );
    }
    Object.assign(supplied, functions[capability]);
  }
  return { [IMPORT_MODULE]: supplied, host };
}

/** A module without the section passes, since tools that strip modules remove it. */
export function describeModule(module: WebAssembly.Module): Description {
  const [section] = WebAssembly.Module.customSections(module, SECTION);
  if (!section) return {};
  const description = parse(section);
  if (typeof description?.version !== "number") {
    throw new Error(`this is not a Nytrix module: its \`${SECTION}\` section is damaged`);
  }
  if (description.version > FORMAT_VERSION) {
    throw new Error(
      `the module has format version ${description.version}, and this host runs only up to ` +
        `${FORMAT_VERSION}; run it with a newer Nytrix, or compile it again with this one`,
    );
  }
  return description;
}

function parse(section: ArrayBuffer): (Description & { version?: unknown }) | undefined {
  try {
    return JSON.parse(new TextDecoder().decode(section));
  } catch {
    return undefined;
  }
}

function checkExport(module: WebAssembly.Module, name: string, kind: string): void {
  const exports = WebAssembly.Module.exports(module);
  if (!exports.some((entry) => entry.name === name && entry.kind === kind)) {
    throw new Error(`this is not a Nytrix module: it does not export \`${name}\``);
  }
}
