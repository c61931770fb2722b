// Connects the controls of the page to the editor, the compiler and the running program.

import { connectDivider } from "./divider.js";
import { element, onClick } from "./dom.js";
import { Editor } from "./editor/index.js";
import { startServiceWorker } from "./offline.js";
import { OutputPane } from "./output/index.js";
import { PipelinePane } from "./pipeline/index.js";
import type { Work } from "./project/index.js";
import { Navigation } from "./project/navigation.js";
import { share } from "./project/share.js";
import { Runner } from "./runner.js";
import { Compiler } from "./workers/compiler.js";

const levelMenu = element("level", HTMLSelectElement);
const argsField = element("args", HTMLInputElement);
const stdinField = element("stdin", HTMLTextAreaElement);

const compiler = new Compiler(showProgress);
const editor = new Editor(element("editor", HTMLElement), compiler, {
  onChange,
  onMove: (line) => pipeline.highlight(line),
});
const output = new OutputPane(element("output", HTMLElement), (place) => editor.reveal(place));
const runner = new Runner(compiler, output);
const pipeline = new PipelinePane(compiler, editor, read);
const navigation = new Navigation({ read, open });

function read(): Work {
  const optLevel = Number(levelMenu.value) as Work["optLevel"];
  return { files: editor.files, args: argsField.value, stdin: stdinField.value, optLevel };
}

function open({ files, args, stdin, optLevel }: Work): void {
  editor.open(files);
  argsField.value = args;
  stdinField.value = stdin;
  levelMenu.value = String(optLevel);
  runner.reset();
  pipeline.refresh(0);
}

function onChange(): void {
  navigation.save();
  pipeline.refresh();
}

function showProgress(fraction: number): void {
  const bar = element("progress", HTMLProgressElement);
  bar.value = fraction;
  bar.hidden = fraction >= 1;
}

function onKeyDown(event: KeyboardEvent): void {
  const isCommand = event.ctrlKey || event.metaKey;
  const runs = event.key === "Enter" && isCommand;
  // By its place, since on a Mac these keys type another letter.
  const formats = event.code === "KeyF" && event.shiftKey && event.altKey && !isCommand;
  if (!runs && !formats) return;
  event.preventDefault();
  event.stopPropagation();
  void (runs ? runner.run(read()) : editor.format());
}

for (const field of [levelMenu, argsField, stdinField]) field.addEventListener("input", onChange);
onClick("run", () => runner.run(read()));
onClick("download-module", () => runner.downloadModule(read()));
onClick("download-page", () => runner.downloadPage(read()));
onClick("format", () => editor.format());
onClick("share", () => share(read()));
onClick("show-pipeline", () => pipeline.refresh(0));
onClick("stop", () => {
  element("run", HTMLElement).focus();
  runner.stop();
});
// In the capture phase, ahead of the editor, which has its own uses for these keys.
addEventListener("keydown", onKeyDown, { capture: true });

connectDivider();
void navigation.openAddress();
void runner.loadCompiler();
void startServiceWorker();
