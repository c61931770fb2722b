// Writes the service worker, which must know every other file of the site.

import { createHash } from "node:crypto";
import { readdir, readFile, writeFile } from "node:fs/promises";
import { join, relative, sep } from "node:path";
import { fileURLToPath } from "node:url";
import type { Plugin } from "vite";
import { bundle } from "./scripts.js";

const SOURCE = fileURLToPath(new URL("../service-worker/index.ts", import.meta.url));
/** Few visitors ask for machine code, so the native backends are not fetched beforehand. */
const ON_DEMAND = /\/backends_bg-.*\.wasm$/;

export function serviceWorker(): Plugin {
  return {
    name: "service-worker",
    async writeBundle({ dir = "" }) {
      const entries = await readdir(dir, { recursive: true, withFileTypes: true });
      const paths = entries.filter((it) => it.isFile()).map((it) => join(it.parentPath, it.name));
      const hash = createHash("sha256");
      for (const path of paths.sort()) hash.update(await readFile(path));

      const names = paths.map((path) => relative(dir, path).replaceAll(sep, "/"));
      const needed = names.filter((name) => !ON_DEMAND.test(name));
      const { code } = await bundle(SOURCE, {
        // Some servers redirect `index.html` to its folder.
        FILES: needed.map((name) => (name === "index.html" ? "./" : name)),
        FILES_ON_DEMAND: names.filter((name) => ON_DEMAND.test(name)),
        VERSION: hash.digest("hex").slice(0, 16),
      });
      await writeFile(join(dir, "service-worker.js"), code);
    },
  };
}
