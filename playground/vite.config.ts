import { statSync } from "node:fs";
import { createRequire } from "node:module";
import { defineConfig } from "vite";
import { serviceWorker } from "./build/offline.js";
import { scripts } from "./build/scripts.js";
import { ISOLATION } from "./service-worker/isolation.js";

const compiler = createRequire(import.meta.url).resolve("nytrix/compiler.wasm");

export default defineConfig({
  // Relative links let the site be served from any folder.
  base: "./",
  worker: { format: "es" },
  define: { COMPILER_BYTES: statSync(compiler).size },
  plugins: [scripts(), serviceWorker()],
  // Only a worker imports these, and the development server would reload the page on finding them.
  optimizeDeps: { include: ["@dagrejs/dagre", "diff"] },
  server: { headers: ISOLATION },
});
