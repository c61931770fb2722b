// The output pane. All that it shows goes in as text, never as markup.

import type { Diagnostic, Stream } from "nytrix";

export class OutputPane {
  readonly #element: HTMLElement;
  /** What arrived since the last frame. A flood then costs one layout a frame, not one a write. */
  #pending: { text: string; stream: Stream }[] = [];
  /** Holds the unfinished line. Finished ones stay in earlier blocks, which are laid out once. */
  #openBlock: HTMLElement | undefined;

  constructor(element: HTMLElement) {
    this.#element = element;
  }

  clear(): void {
    this.#pending = [];
    this.#openBlock = undefined;
    this.#element.replaceChildren();
  }

  showDiagnostics(diagnostics: Diagnostic[]): void {
    for (const { rendered, severity } of diagnostics) {
      this.#element.append(create("div", `diagnostic ${severity}`, rendered.trimEnd()));
    }
  }

  write(text: string, stream: Stream): void {
    const last = this.#pending.at(-1);
    if (!last) requestAnimationFrame(() => this.#draw());
    if (last?.stream === stream) last.text += text;
    else this.#pending.push({ text, stream });
  }

  #draw(): void {
    const pane = this.#element;
    const wasAtEnd = pane.scrollHeight - pane.scrollTop - pane.clientHeight < 4;
    for (const { text, stream } of this.#pending.splice(0)) {
      const finished = text.lastIndexOf("\n") + 1;
      this.#append(text.slice(0, finished), stream);
      if (finished > 0) this.#openBlock = undefined;
      this.#append(text.slice(finished), stream);
    }
    if (wasAtEnd) pane.scrollTop = pane.scrollHeight;
  }

  #append(text: string, stream: Stream): void {
    if (!text) return;
    this.#openBlock ??= this.#element.appendChild(document.createElement("div"));
    this.#openBlock.append(create("span", stream, text));
  }
}

function create(tag: "div" | "span", className: string, textContent: string): HTMLElement {
  return Object.assign(document.createElement(tag), { className, textContent });
}
