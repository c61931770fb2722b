// Connects the controls of the page to the editor, the compiler and the running program.

import type { CompileOptions, Ending } from "nytrix";
import { loadDraft, saveDraft } from "./draft.js";
import { Editor } from "./editor/index.js";
import { examples, welcome } from "./examples/index.js";
import { OutputPane } from "./output.js";
import { Compiler } from "./workers/compiler.js";
import { runProgram } from "./workers/program.js";

const ENDINGS: Record<Exclude<Ending, "exit">, string> = {
  "stack-overflow": "Stopped by a stack overflow",
  "output-limit": "Stopped for writing too much",
  trap: "Stopped by a trap",
};

const runButton = element("run", HTMLButtonElement);
const stopButton = element("stop", HTMLButtonElement);
const exampleMenu = element("example", HTMLSelectElement);
const levelMenu = element("level", HTMLSelectElement);
const status = element("status", HTMLElement);
const figures = element("figures", HTMLElement);

const compiler = new Compiler();
const output = new OutputPane(element("output", HTMLElement));
const editor = new Editor({
  parent: element("editor", HTMLElement),
  text: loadDraft() ?? welcome,
  check: async (source) => (await compiler.call("check", source)).diagnostics,
  onChange(text) {
    if (!saveDraft(text)) showStatus("This browser will not save your program", "bad");
  },
});

let latestRun: AbortController | undefined;

async function startRun(): Promise<void> {
  latestRun?.abort();
  latestRun = new AbortController();
  const { signal } = latestRun;
  output.clear();
  figures.textContent = "";
  stopButton.disabled = false;
  try {
    await compileAndRun(signal);
  } catch (error) {
    if (!signal.aborted) showFailure(error);
  }
  // After an abort, the controls belong to whatever caused it.
  if (!signal.aborted) stopButton.disabled = true;
}

async function compileAndRun(signal: AbortSignal): Promise<void> {
  showStatus("Compiling…");
  const optLevel = Number(levelMenu.value) as CompileOptions["optLevel"];
  const build = await compiler.call("compile", editor.text, { optLevel });
  signal.throwIfAborted();
  output.showDiagnostics(build.diagnostics);
  if (!build.ok) {
    const errors = build.diagnostics.filter(({ severity }) => severity === "error").length;
    showStatus(errors === 1 ? "1 error" : `${errors} errors`, "bad");
    return;
  }

  showStatus("Running…");
  const size = `${(build.wasm.length / 1000).toFixed(1)} kB`;
  figures.textContent = `${size} · compiled in ${duration(build.milliseconds)}`;
  const finish = await runProgram(build.wasm, (text, stream) => output.write(text, stream), signal);
  figures.textContent += ` · ran in ${duration(finish.milliseconds)}`;
  if (finish.ending !== "exit") showStatus(ENDINGS[finish.ending], "bad");
  else if (finish.exitCode !== 0) showStatus(`Exited with status ${finish.exitCode}`, "bad");
  else showStatus("Finished", "good");
}

function stopRun(): void {
  latestRun?.abort();
  runButton.focus();
  stopButton.disabled = true;
  showStatus("Stopped");
}

function openExample(): void {
  editor.replace(examples.get(exampleMenu.value) ?? editor.text);
  exampleMenu.value = "";
}

function onKeyDown(event: KeyboardEvent): void {
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  event.stopPropagation();
  void startRun();
}

function showStatus(text: string, mood: "good" | "bad" | "" = ""): void {
  status.textContent = text;
  status.className = mood;
}

function showFailure(error: unknown): void {
  showStatus("Failed", "bad");
  output.write(`error: ${error instanceof Error ? error.message : error}\n`, "stderr");
}

function duration(milliseconds: number): string {
  if (milliseconds >= 1000) return `${(milliseconds / 1000).toFixed(2)} s`;
  return `${Math.max(1, Math.round(milliseconds))} ms`;
}

function element<T extends HTMLElement>(id: string, type: new () => T): T {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no #${id}`);
  return found;
}

exampleMenu.append(...[...examples.keys()].map((title) => new Option(title)));
exampleMenu.addEventListener("change", openExample);
runButton.addEventListener("click", startRun);
stopButton.addEventListener("click", stopRun);
// In the capture phase, ahead of the editor, to which these keys mean a new line.
addEventListener("keydown", onKeyDown, { capture: true });

compiler.call("initialize").then(
  () => latestRun ?? showStatus("Ready"),
  (error) => latestRun ?? showFailure(error),
);
