import { defineConfig } from "vite";

export default defineConfig({
  // Relative links let the site be served from any folder.
  base: "./",
  worker: { format: "es" },
});
