// Makes one HTML file that runs a compiled program, with no server and no network.

import { toBase64 } from "../base64.js";
import consoleStyles from "../output/style.css?inline";
import type { Program } from "../runner.js";
import { usesTerminal } from "../screen/index.js";
import screenStyles from "../screen/style.css?inline";
import baseStyles from "../styles/base.css?inline";
import template from "./page.html?raw";

/** All that the page's script is given. */
export interface Payload extends Omit<Program, "wasm"> {
  /** In base64. */
  wasm: string;
  /** The script of the program's worker. */
  worker: string;
}

export async function standalonePage(program: Program): Promise<string> {
  const [worker, player] = await Promise.all([
    import("../workers/program.worker.ts?script"),
    usesTerminal(program.imports)
      ? import("./with-terminal.ts?script")
      : import("./without-terminal.ts?script"),
  ]);
  const payload: Payload = { ...program, wasm: toBase64(program.wasm), worker: worker.default };
  const parts: Record<string, string> = {
    styles: `<style>${baseStyles}${consoleStyles}${screenStyles}</style>`,
    // With no `<` in it, nothing of the user's can end the element.
    payload: `<script id="payload" type="application/json">${JSON.stringify(payload).replaceAll("<", "\\u003c")}</script>`,
    player: `<script>${player.default.replace(/<(?=\/script|!--)/gi, "\\x3c")}</script>`,
  };
  return template.replace(/<!-- (\w+) -->/g, (_, name: string) => parts[name] ?? "");
}
