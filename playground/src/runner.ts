// Compiles the work, then runs or downloads it, and reports how that went.

import type { Ending, Stream } from "nytrix";
import { element } from "./dom.js";
import type { OutputPane } from "./output/index.js";
import { showPane } from "./panes.js";
import { projectOf, splitArguments, type Work } from "./project/index.js";
import { messageOf, showStatus } from "./status.js";
import type { Compiler } from "./workers/compiler.js";
import { runProgram } from "./workers/program.js";

const ENDINGS: Record<Exclude<Ending, "exit">, string> = {
  "stack-overflow": "Stopped by a stack overflow",
  "output-limit": "Stopped for writing too much",
  trap: "Stopped by a trap",
};

const stopButton = element("stop", HTMLButtonElement);
const figures = element("figures", HTMLElement);

type Wasm = Uint8Array<ArrayBuffer>;

export class Runner {
  readonly #compiler: Compiler;
  readonly #output: OutputPane;
  #latest: AbortController | undefined;

  constructor(compiler: Compiler, output: OutputPane) {
    this.#compiler = compiler;
    this.#output = output;
  }

  async loadCompiler(): Promise<void> {
    try {
      await this.#compiler.call("initialize");
      if (!this.#latest) showStatus("Ready");
    } catch (error) {
      if (!this.#latest) this.#showFailure(error);
    }
  }

  run(work: Work): Promise<void> {
    return this.#build(work, async (wasm, signal) => {
      showStatus("Running…");
      const job = { wasm, args: splitArguments(work.args), stdin: work.stdin };
      const write = (text: string, stream: Stream) => this.#output.write(text, stream);
      const { ending, exitCode, milliseconds } = await runProgram(job, write, signal);
      figures.textContent += ` · ran in ${duration(milliseconds)}`;
      if (ending !== "exit") showStatus(ENDINGS[ending], "bad");
      else if (exitCode !== 0) showStatus(`Exited with status ${exitCode}`, "bad");
      else showStatus("Finished", "good");
    });
  }

  download(work: Work): Promise<void> {
    return this.#build(work, async (wasm) => {
      const href = URL.createObjectURL(new Blob([wasm], { type: "application/wasm" }));
      Object.assign(document.createElement("a"), { href, download: "main.wasm" }).click();
      // Some browsers read it only after the user has answered a question.
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
      showStatus("Compiled main.wasm", "good");
    });
  }

  stop(): void {
    this.#latest?.abort();
    stopButton.disabled = true;
    showStatus("Stopped");
  }

  /** Forgets the last run, which was of another program. */
  reset(): void {
    if (!this.#latest) return;
    this.stop();
    this.#output.clear();
    figures.textContent = "";
    showStatus("Ready");
  }

  async #build(work: Work, use: (wasm: Wasm, signal: AbortSignal) => Promise<void>): Promise<void> {
    this.#latest?.abort();
    this.#latest = new AbortController();
    const { signal } = this.#latest;
    this.#output.clear(work.files.map(({ name }) => name));
    showPane("output");
    figures.textContent = "";
    stopButton.disabled = false;
    try {
      const wasm = await this.#compile(work, signal);
      if (wasm) await use(wasm, signal);
    } catch (error) {
      if (!signal.aborted) this.#showFailure(error);
    }
    // After an abort, the controls belong to whatever caused it.
    if (!signal.aborted) stopButton.disabled = true;
  }

  async #compile({ files, optLevel }: Work, signal: AbortSignal): Promise<Wasm | undefined> {
    showStatus("Compiling…");
    const build = await this.#compiler.call("compile", projectOf(files), { optLevel });
    signal.throwIfAborted();
    this.#output.showDiagnostics(build.diagnostics);
    if (build.ok) {
      const size = `${(build.wasm.length / 1000).toFixed(1)} kB`;
      figures.textContent = `${size} · compiled in ${duration(build.milliseconds)}`;
    } else {
      const errors = build.diagnostics.filter(({ severity }) => severity === "error").length;
      showStatus(errors === 1 ? "1 error" : `${errors} errors`, "bad");
    }
    return build.wasm;
  }

  #showFailure(error: unknown): void {
    showStatus("Failed", "bad");
    this.#output.write(`error: ${messageOf(error)}\n`, "stderr");
  }
}

function duration(milliseconds: number): string {
  if (milliseconds >= 1000) return `${(milliseconds / 1000).toFixed(2)} s`;
  return `${Math.max(1, Math.round(milliseconds))} ms`;
}
