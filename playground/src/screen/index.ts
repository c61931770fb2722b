// The part of the page that one run of a program draws on, with a terminal, a window or both.

import type { Import } from "nytrix";
import { create, element } from "../dom.js";
import type { Update } from "./devices.js";
import { createKeypad } from "./keypad.js";
import { canReachProgram, Sender } from "./mailbox.js";
import type { TerminalView } from "./terminal.js";
import { WindowView } from "./window.js";

const NO_KEYS = location.protocol.startsWith("http")
  ? "Keys do not reach the program yet. Reload the page, over HTTPS."
  : "This browser cannot pass keys to a program in a file. Try a newer one.";

const container = element("screen", HTMLElement);

export function usesTerminal(imports: Import[]): boolean {
  return imports.some(({ name }) => name.startsWith("terminal_"));
}

export function usesScreen(imports: Import[]): boolean {
  return usesTerminal(imports) || imports.some(({ name }) => name.startsWith("window_"));
}

export class Screen {
  readonly mailbox = new Sender();
  readonly #window = new WindowView(this.mailbox);
  readonly #terminal: TerminalView | undefined;
  readonly #keypad: HTMLElement;
  readonly #focusedBefore = document.activeElement;
  /** Updates are shown in order, and the terminal takes time over its text. */
  #latest = Promise.resolve();
  #isRunning = true;
  #isDisposed = false;

  constructor(Terminal: typeof TerminalView | undefined) {
    this.#terminal = Terminal && new Terminal(this.mailbox);
    this.#keypad = createKeypad(
      ({ code, text }) => this.#window.press(code) || this.#terminal?.type(text),
      ({ code }) => this.#window.release(code),
    );
    container.replaceChildren(this.#keypad);
    if (!canReachProgram) container.append(create("p", "", NO_KEYS));

    // A program may ask for a size before it shows anything, so each view has the screen briefly.
    container.hidden = false;
    for (const view of [this.#window, this.#terminal]) {
      if (!view) continue;
      container.prepend(view.element);
      view.measure();
      view.element.hidden = true;
    }
    container.hidden = true;
  }

  show(update: Update): void {
    this.#latest = this.#latest.then(async () => {
      if (this.#isDisposed) return;
      await this.#apply(update);
      requestAnimationFrame(() => this.mailbox.countShown());
    });
  }

  /** The program has ended. What it drew stays. */
  finish(): void {
    if (!this.#isRunning) return;
    this.#isRunning = false;
    this.#keypad.hidden = true;
    this.#window.close();
    this.#returnFocus();
  }

  dispose(): void {
    this.finish();
    this.#isDisposed = true;
    this.#window.dispose();
    this.#terminal?.dispose();
    container.replaceChildren();
    container.hidden = true;
  }

  async #apply(update: Update): Promise<void> {
    switch (update.kind) {
      case "text":
        return this.#terminal?.write(update.pieces);
      case "picture":
        return this.#window.show(update.bitmap);
      case "terminal":
        if (!update.isOpen) return this.#hideTerminal();
        return this.#terminal && this.#bringUp(this.#terminal);
      case "window":
        if (update.title === undefined) return this.#window.close();
        this.#window.open(update.title);
        return this.#bringUp(this.#window);
    }
  }

  #bringUp(view: TerminalView | WindowView): void {
    container.hidden = false;
    view.element.hidden = false;
    view.measure();
    // On a phone, the terminal's focus would raise the keyboard over it.
    if (!this.#isRunning || matchMedia("(pointer: coarse)").matches) return;
    const focused = document.activeElement;
    const hasUserMoved = focused !== this.#focusedBefore && focused !== document.body;
    if (!hasUserMoved || container.contains(focused)) view.focus();
  }

  #hideTerminal(): void {
    if (!this.#terminal) return;
    if (this.#window.isOpen) this.#window.focus();
    else this.#returnFocus();
    this.#terminal.element.hidden = true;
    container.hidden = this.#window.element.hidden;
  }

  #returnFocus(): void {
    const hasFocus = container.contains(document.activeElement);
    if (hasFocus && this.#focusedBefore instanceof HTMLElement) this.#focusedBefore.focus();
  }
}
