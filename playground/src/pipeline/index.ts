// The Pipeline pane. It follows the program while it is on show, and costs nothing otherwise.

import { create, element } from "../dom.js";
import type { Editor } from "../editor/index.js";
import type { SourceLine, Work } from "../project/index.js";
import { messageOf } from "../status.js";
import type { Compiler } from "../workers/compiler.js";
import { drawGraph, drawLegend } from "./graph.js";
import { drawLines, isSameLine, sourceOf } from "./listing.js";
import { drawPasses } from "./passes.js";
import type { Stage, View } from "./stages.js";

const TYPING_DELAY_MS = 400;

const pane = element("pipeline", HTMLElement);
const stageMenu = element("stage", HTMLSelectElement);
const functionMenu = element("function", HTMLSelectElement);
const area = element("stage-view", HTMLElement);

export class PipelinePane {
  readonly #compiler: Compiler;
  readonly #editor: Editor;
  readonly #read: () => Work;
  #wanted = "";
  /** The stage and function on show. While they stay the same, so does the scroll position. */
  #subject = "";
  /** Counts changes, so that the late result of an earlier one is dropped. */
  #revision = 0;

  constructor(compiler: Compiler, editor: Editor, read: () => Work) {
    this.#compiler = compiler;
    this.#editor = editor;
    this.#read = read;
    stageMenu.addEventListener("change", () => this.refresh(0));
    functionMenu.addEventListener("change", () => {
      this.#wanted = functionMenu.value;
      this.refresh(0);
    });
    area.addEventListener("mouseover", ({ target }) => editor.pointAt(sourceOf(target)));
    area.addEventListener("mouseleave", () => editor.pointAt(undefined));
    area.addEventListener("click", ({ target }) => {
      const source = sourceOf(target);
      const isSelecting =
        getSelection()?.type === "Range" && !(target instanceof HTMLButtonElement);
      if (source && !isSelecting) editor.reveal({ ...source, column: 1 });
    });
    // A pass draws its lines when it is first opened.
    const afterToggle = () => setTimeout(() => markCurrent(editor.cursorLine));
    area.addEventListener("toggle", afterToggle, { capture: true });
  }

  refresh(delay = TYPING_DELAY_MS): void {
    const revision = ++this.#revision;
    area.ariaBusy = "true";
    setTimeout(() => this.#load(revision), delay);
  }

  /** Marks the instructions of a source line, and brings one into view. */
  highlight(line: SourceLine): void {
    if (pane.hidden) return;
    const rows = markCurrent(line).filter((row) => !row.closest("details:not([open])"));
    if (!rows.some(isInView)) rows[0]?.scrollIntoView({ block: "center", inline: "nearest" });
  }

  async #load(revision: number): Promise<void> {
    if (pane.hidden || revision !== this.#revision) return;
    const stage = stageMenu.value as Stage;
    functionMenu.disabled = stage === "imports";
    try {
      const found = await this.#compiler.call("explore", this.#read(), stage, this.#wanted);
      if (revision !== this.#revision) return;
      functionMenu.replaceChildren(
        optionGroup("This program", found.ownFunctions),
        optionGroup("Library", found.libraryFunctions),
      );
      functionMenu.value = found.chosen;
      this.#show(found.view, `${stage} ${found.chosen}`);
    } catch (error) {
      if (revision !== this.#revision) return;
      this.#show({ kind: "note", text: messageOf(error) }, "");
    }
    area.ariaBusy = "false";
  }

  #show(view: View, subject: string): void {
    area.replaceChildren(...draw(view));
    markCurrent(this.#editor.cursorLine);
    if (subject !== this.#subject) {
      area.scrollTo(0, 0);
      area.querySelector(".block b")?.scrollIntoView({ block: "nearest", inline: "center" });
    }
    this.#subject = subject;
  }
}

function draw(view: View): HTMLElement[] {
  switch (view.kind) {
    case "note":
      return [create("p", "", view.text)];
    case "listing":
      return [drawLines(view.lines)];
    case "passes":
      return drawPasses(view.passes);
    case "graph":
      return [drawLegend(), drawGraph(view.graph, area.clientWidth)];
  }
}

/** Gives the rows that it marked. */
function markCurrent(line: SourceLine): Element[] {
  const rows = [...area.querySelectorAll(".linked")];
  return rows.filter((row) => row.classList.toggle("current", isSameLine(line, sourceOf(row))));
}

function isInView(row: Element): boolean {
  const [inner, outer] = [row.getBoundingClientRect(), area.getBoundingClientRect()];
  const overlapsAcross = inner.right > outer.left && inner.left < outer.right;
  return overlapsAcross && inner.bottom > outer.top && inner.top < outer.bottom;
}

function optionGroup(label: string, names: string[]): HTMLElement {
  const group = create("optgroup", "", ...names.map((name) => new Option(name)));
  group.label = label;
  return group;
}
