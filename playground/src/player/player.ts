// The script of a downloaded page. It runs the program in it at once, and again on request.

import { fromBase64 } from "../base64.js";
import { element, onClick } from "../dom.js";
import { OutputPane } from "../output/index.js";
import { Screen, usesScreen } from "../screen/index.js";
import type { TerminalView } from "../screen/terminal.js";
import { messageOf, showEnding, showStatus } from "../status.js";
import { runProgram } from "../workers/program.js";
import type { Payload } from "./page.js";

export function play(Terminal: typeof TerminalView | undefined): void {
  const payload: Payload = JSON.parse(element("payload", HTMLScriptElement).text);
  const job = { wasm: fromBase64(payload.wasm), args: payload.args, stdin: payload.stdin };
  const workerUrl = URL.createObjectURL(new Blob([payload.worker], { type: "text/javascript" }));
  const output = new OutputPane(element("output", HTMLElement), () => {});
  const stopButton = element("stop", HTMLButtonElement);
  let screen: Screen | undefined;
  let latest: AbortController | undefined;

  async function run(): Promise<void> {
    latest?.abort();
    latest = new AbortController();
    const { signal } = latest;
    output.clear();
    screen?.dispose();
    screen = usesScreen(payload.imports) ? new Screen(Terminal) : undefined;
    showStatus("Running…");
    stopButton.disabled = false;
    try {
      showEnding(await runProgram(new Worker(workerUrl), job, { output, screen }, signal));
    } catch (error) {
      if (signal.aborted) return;
      showStatus(messageOf(error), "bad");
    }
    stopButton.disabled = true;
  }

  onClick("run", run);
  onClick("stop", () => {
    latest?.abort();
    element("run", HTMLElement).focus();
    stopButton.disabled = true;
    showStatus("Stopped");
  });
  void run();
}
