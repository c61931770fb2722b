import { fileURLToPath } from "node:url";
import { preview } from "vite";

/** Serves the files of `folder` unchanged, under a sub-path, for as long as `use` takes. */
export async function serve(
  folder: URL,
  use: (url: string) => Promise<void>,
  headers: Record<string, string> = {},
): Promise<void> {
  const server = await preview({
    configFile: false,
    appType: "mpa",
    base: "/site/",
    build: { outDir: fileURLToPath(folder) },
    preview: { host: "127.0.0.1", port: 0, headers },
  });
  try {
    await use(server.resolvedUrls?.local[0] ?? "");
  } finally {
    await server.close();
  }
}
