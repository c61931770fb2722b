// The output pane. All that it shows goes in as text, never as markup.

import type { Diagnostic, Stream } from "nytrix";
import { create, createButton } from "../dom.js";
import type { Place } from "../editor/index.js";
import { AnsiDecoder, type StyledText } from "./ansi.js";

type Piece = StyledText & { stream: Stream };

export class OutputPane {
  readonly #element: HTMLElement;
  readonly #reveal: (place: Place) => void;
  #fileNames: string[] = [];
  #decoders = { stdout: new AnsiDecoder(), stderr: new AnsiDecoder() };
  /** The unfinished line, and all since the last frame. A flood then costs one layout a frame. */
  #pending: Piece[] = [];
  /** Shows the unfinished line. It is drawn anew, since a place in it may come in several writes. */
  #openBlock: HTMLElement | undefined;
  #frame: number | undefined;

  constructor(element: HTMLElement, reveal: (place: Place) => void) {
    this.#element = element;
    this.#reveal = reveal;
  }

  /** From now on, places in these files become links. */
  clear(fileNames: string[] = []): void {
    this.#fileNames = fileNames;
    this.#decoders = { stdout: new AnsiDecoder(), stderr: new AnsiDecoder() };
    this.#pending = [];
    this.#element.classList.toggle("used", fileNames.length > 0);
    this.#element.replaceChildren();
  }

  showDiagnostics(diagnostics: Diagnostic[]): void {
    for (const { rendered, severity } of diagnostics) {
      const content = this.#linkPlaces(rendered.trimEnd());
      this.#element.append(create("div", `diagnostic ${severity}`, content));
    }
  }

  write(chunk: string, stream: Stream): void {
    this.#frame ??= requestAnimationFrame(() => this.#draw());
    for (const { text, css } of this.#decoders[stream].decode(chunk)) {
      const last = this.#pending.at(-1);
      if (last?.stream === stream && last.css === css) last.text += text;
      else this.#pending.push({ text, css, stream });
    }
  }

  #draw(): void {
    this.#frame = undefined;
    const pane = this.#element;
    const wasAtEnd = pane.scrollHeight - pane.scrollTop - pane.clientHeight < 4;

    const finished: Piece[] = [];
    const unfinished: Piece[] = [];
    for (const piece of this.#pending) {
      const end = piece.text.lastIndexOf("\n") + 1;
      if (end > 0) {
        finished.push(...unfinished.splice(0), { ...piece, text: piece.text.slice(0, end) });
      }
      if (end < piece.text.length) unfinished.push({ ...piece, text: piece.text.slice(end) });
    }
    this.#pending = unfinished;
    this.#openBlock?.remove();
    this.#appendBlock(finished);
    this.#openBlock = this.#appendBlock(unfinished);
    if (wasAtEnd) pane.scrollTop = pane.scrollHeight;
  }

  #appendBlock(pieces: Piece[]): HTMLElement | undefined {
    if (pieces.length === 0) return undefined;
    const block = create("div", "");
    for (const { text, css, stream } of pieces) {
      const span = create("span", stream, stream === "stderr" ? this.#linkPlaces(text) : text);
      span.style.cssText = css;
      block.append(span);
    }
    return this.#element.appendChild(block);
  }

  #linkPlaces(text: string): DocumentFragment {
    const content = new DocumentFragment();
    let start = 0;
    for (const { 0: numbers, 1: line, 2: column, index } of text.matchAll(/:(\d+):(\d+)/g)) {
      const file = this.#fileEndingAt(text, index);
      if (file === undefined) continue;
      const place = { file, line: Number(line), column: Number(column) };
      const link = createButton("place", file + numbers, () => this.#reveal(place));
      content.append(text.slice(start, index - file.length), link);
      start = index + numbers.length;
    }
    content.append(text.slice(start));
    return content;
  }

  #fileEndingAt(text: string, end: number): string | undefined {
    return this.#fileNames.find(
      (name) => text.endsWith(name, end) && /^[\s[]?$/.test(text.charAt(end - name.length - 1)),
    );
  }
}
