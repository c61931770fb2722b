// Compiles the work, then runs or downloads it, and reports how that went.

import type { Import } from "nytrix";
import { element } from "./dom.js";
import type { OutputPane } from "./output/index.js";
import { showPane } from "./panes.js";
import { standalonePage } from "./player/page.js";
import { projectOf, splitArguments, type Work } from "./project/index.js";
import { Screen, usesScreen, usesTerminal } from "./screen/index.js";
import { messageOf, showEnding, showStatus } from "./status.js";
import type { Compiler } from "./workers/compiler.js";
import { runProgram } from "./workers/program.js";

const stopButton = element("stop", HTMLButtonElement);
const figures = element("figures", HTMLElement);

export interface Program {
  wasm: Uint8Array<ArrayBuffer>;
  imports: Import[];
  args: string[];
  stdin: string;
}

export class Runner {
  readonly #compiler: Compiler;
  readonly #output: OutputPane;
  #screen: Screen | undefined;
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
    return this.#build(work, async ({ imports, ...job }, signal) => {
      const terminal = usesTerminal(imports) ? await import("./screen/terminal.js") : undefined;
      signal.throwIfAborted();
      showStatus("Running…");
      this.#screen = usesScreen(imports) ? new Screen(terminal?.TerminalView) : undefined;
      const worker = new Worker(new URL("./workers/program.worker.ts", import.meta.url), {
        type: "module",
      });
      const views = { output: this.#output, screen: this.#screen };
      const finish = await runProgram(worker, job, views, signal);
      figures.textContent += ` · ran in ${duration(finish.milliseconds)}`;
      showEnding(finish);
    });
  }

  downloadModule(work: Work): Promise<void> {
    return this.#build(work, async ({ wasm }) => save("main.wasm", "application/wasm", wasm));
  }

  downloadPage(work: Work): Promise<void> {
    return this.#build(work, async (program, signal) => {
      const page = await standalonePage(program);
      signal.throwIfAborted();
      save("main.html", "text/html", page);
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
    this.#clear([]);
    showStatus("Ready");
  }

  #clear(fileNames: string[]): void {
    this.#output.clear(fileNames);
    this.#screen?.dispose();
    this.#screen = undefined;
    figures.textContent = "";
  }

  async #build(
    work: Work,
    use: (program: Program, signal: AbortSignal) => Promise<void>,
  ): Promise<void> {
    this.#latest?.abort();
    this.#latest = new AbortController();
    const { signal } = this.#latest;
    this.#clear(work.files.map(({ name }) => name));
    showPane("console");
    stopButton.disabled = false;
    try {
      const program = await this.#compile(work, signal);
      if (program) await use(program, signal);
    } catch (error) {
      if (!signal.aborted) this.#showFailure(error);
    }
    // After an abort, the controls belong to whatever caused it.
    if (!signal.aborted) stopButton.disabled = true;
  }

  async #compile(work: Work, signal: AbortSignal): Promise<Program | undefined> {
    const { files, optLevel, args, stdin } = work;
    showStatus("Compiling…");
    const build = await this.#compiler.call("compile", projectOf(files), { optLevel });
    signal.throwIfAborted();
    this.#output.showDiagnostics(build.diagnostics);
    if (!build.ok) {
      const errors = build.diagnostics.filter(({ severity }) => severity === "error").length;
      showStatus(errors === 1 ? "1 error" : `${errors} errors`, "bad");
      return undefined;
    }
    const size = `${(build.wasm.length / 1000).toFixed(1)} kB`;
    figures.textContent = `${size} · compiled in ${duration(build.milliseconds)}`;
    return { wasm: build.wasm, imports: build.imports, args: splitArguments(args), stdin };
  }

  #showFailure(error: unknown): void {
    showStatus("Failed", "bad");
    this.#output.write(`error: ${messageOf(error)}\n`, "stderr");
  }
}

function save(name: string, type: string, contents: BlobPart): void {
  const href = URL.createObjectURL(new Blob([contents], { type }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  // Some browsers read it only after the user has answered a question.
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  showStatus(`Compiled ${name}`, "good");
}

function duration(milliseconds: number): string {
  if (milliseconds >= 1000) return `${(milliseconds / 1000).toFixed(2)} s`;
  return `${Math.max(1, Math.round(milliseconds))} ms`;
}
