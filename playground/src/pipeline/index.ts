// The Pipeline pane. It follows the program while it is on show, and costs nothing otherwise.

import { create, element } from "../dom.js";
import { projectOf, type Work } from "../project/index.js";
import { messageOf } from "../status.js";
import type { Compiler } from "../workers/compiler.js";
import { drawPasses } from "./passes.js";
import type { Stages } from "./stages.js";

const TYPING_DELAY_MS = 400;
/** More than this makes the page slow to lay out. */
const MAX_CHARACTERS = 300_000;
const GONE = "The module does not have this function: it was inlined, or is never called.";

const pane = element("pipeline", HTMLElement);
const stageMenu = element("stage", HTMLSelectElement);
const functionMenu = element("function", HTMLSelectElement);
const view = element("stage-view", HTMLElement);

export class PipelinePane {
  readonly #compiler: Compiler;
  readonly #read: () => Work;
  #stages: Stages | undefined;
  #wanted = "";
  /** Counts changes, so that the late result of an earlier one is dropped. */
  #revision = 0;

  constructor(compiler: Compiler, read: () => Work) {
    this.#compiler = compiler;
    this.#read = read;
    stageMenu.addEventListener("change", () => this.#draw());
    functionMenu.addEventListener("change", () => {
      this.#wanted = functionMenu.value;
      this.refresh(0);
    });
  }

  refresh(delay = TYPING_DELAY_MS): void {
    const revision = ++this.#revision;
    view.ariaBusy = "true";
    setTimeout(() => this.#load(revision), delay);
  }

  async #load(revision: number): Promise<void> {
    if (pane.hidden || revision !== this.#revision) return;
    const { files, optLevel } = this.#read();
    try {
      const stages = await this.#compiler.call("explore", projectOf(files), optLevel, this.#wanted);
      if (revision !== this.#revision) return;
      this.#stages = stages;
      functionMenu.replaceChildren(
        optionGroup("This program", stages.ownFunctions),
        optionGroup("Library", stages.libraryFunctions),
      );
      functionMenu.value = stages.chosen;
      this.#draw();
    } catch (error) {
      if (revision !== this.#revision) return;
      this.#stages = undefined;
      view.replaceChildren(note(messageOf(error)));
    }
    view.ariaBusy = "false";
  }

  #draw(): void {
    functionMenu.disabled = ["ast", "imports"].includes(stageMenu.value);
    if (this.#stages) view.replaceChildren(...drawStage(stageMenu.value, this.#stages));
  }
}

function drawStage(stage: string, stages: Stages): HTMLElement[] {
  if (stage === "ast" && stages.ast) return listing(stages.ast);
  if (!stages.ok) return [note("The program has errors. Run it to see them.")];
  switch (stage) {
    case "lowered":
      return listing(stages.lowered, "This function joins the module after lowering.");
    case "passes":
      return stages.passes.length > 0 ? drawPasses(stages.passes) : [note("No pass ran.")];
    case "optimized":
      return listing(stages.optimized);
    case "wat":
      return listing(stages.wat);
    default: {
      const lines = stages.imports.map(({ module, name }) => `${module}.${name}`);
      return listing(lines.join("\n"), "The module needs nothing from its host.");
    }
  }
}

function listing(text: string | undefined, ifAbsent = GONE): HTMLElement[] {
  if (!text) return [note(ifAbsent)];
  const shown = create("pre", "", text.slice(0, MAX_CHARACTERS));
  return text.length > MAX_CHARACTERS ? [note("Only the start is shown."), shown] : [shown];
}

function note(text: string): HTMLElement {
  return create("p", "", text);
}

function optionGroup(label: string, names: string[]): HTMLElement {
  const group = create("optgroup", "", ...names.map((name) => new Option(name)));
  group.label = label;
  return group;
}
