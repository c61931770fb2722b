// Bundles a module into the text of one classic script, for where nothing can be imported: a
// downloaded page, and the service worker.

import { build, type Plugin } from "vite";

const SUFFIX = "?script";

export async function bundle(entry: string, constants: Record<string, unknown> = {}) {
  const define = Object.entries(constants).map(([name, value]) => [name, JSON.stringify(value)]);
  const built = await build({
    configFile: false,
    logLevel: "error",
    publicDir: false,
    define: Object.fromEntries(define),
    build: { write: false, lib: { entry, formats: ["iife"], name: "unused" } },
  });
  const [result] = [built].flat();
  if (!result || !("output" in result)) throw new Error(`${entry} gave no script`);
  return result.output[0];
}

/** Gives `import text from "./module.ts?script"` its meaning. */
export function scripts(): Plugin {
  return {
    name: "scripts",
    enforce: "pre",
    async load(id) {
      if (!id.endsWith(SUFFIX)) return undefined;
      const { code } = await bundle(id.slice(0, -SUFFIX.length));
      return `export default ${JSON.stringify(code)};`;
    },
  };
}
