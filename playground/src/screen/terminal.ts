// The program's terminal on the page. It is large, so only a program that needs it loads it.

import { FitAddon } from "@xterm/addon-fit";
import { Terminal } from "@xterm/xterm";
import styles from "@xterm/xterm/css/xterm.css?inline";
import { create } from "../dom.js";
import { packSize, type Sender } from "./mailbox.js";

/** xterm.js lets the page go on between two writes, but never within one. */
const WRITE_BYTES = 2048;
/** It carries out these sequences once for each of their count, which may be in the billions. */
const REPEATING_SEQUENCES = "bILMSTZ";
const MAX_REPEATS = 256;
const HYPERLINK = 8;

const THEME = {
  background: "#0e0e14",
  foreground: "#e3e3ee",
  red: "#ff6b7a",
  green: "#6fdc8c",
  yellow: "#f2d160",
  blue: "#72a7ff",
  magenta: "#cf92ff",
  cyan: "#5fd7e6",
  white: "#e3e3ee",
  brightBlack: "#77778c",
};

export class TerminalView {
  readonly element = create("div", "terminal-frame", create("style", "", styles));
  readonly #terminal = new Terminal({
    theme: THEME,
    fontFamily: getComputedStyle(document.documentElement).getPropertyValue("--code"),
    fontSize: 13,
    convertEol: true,
    scrollback: 0,
    logLevel: "off",
  });
  readonly #fit = new FitAddon();
  readonly #resizes = new ResizeObserver(() => this.measure());
  readonly #mailbox: Sender;

  constructor(mailbox: Sender) {
    this.#mailbox = mailbox;
    const terminal = this.#terminal;
    terminal.loadAddon(this.#fit);
    terminal.onData((text) => this.type(text));
    // Otherwise there would be no way out by keyboard.
    terminal.attachCustomKeyEventHandler(({ key }) => key !== "Tab");
    terminal.parser.registerOscHandler(HYPERLINK, () => true);
    for (const final of REPEATING_SEQUENCES) {
      terminal.parser.registerCsiHandler({ final }, ([count]) => Number(count) > MAX_REPEATS);
    }
    this.#resizes.observe(this.element);
  }

  /** Fits the grid to the element, if that is on show. */
  measure(): void {
    if (this.element.clientWidth === 0) return;
    const terminal = this.#terminal;
    if (!terminal.element) terminal.open(this.element);
    this.#fit.fit();
    this.#mailbox.set("terminalSize", packSize(terminal.cols, terminal.rows));
  }

  async write(pieces: Uint8Array[]): Promise<void> {
    for (const piece of pieces) {
      for (let start = 0; start < piece.length; start += WRITE_BYTES) {
        this.#terminal.write(piece.subarray(start, start + WRITE_BYTES));
      }
    }
    await new Promise<void>((resolve) => this.#terminal.write("", resolve));
  }

  type(text: string): void {
    for (const byte of new TextEncoder().encode(text)) this.#mailbox.add("typed", byte);
  }

  focus(): void {
    this.#terminal.focus();
  }

  dispose(): void {
    this.#resizes.disconnect();
    this.#terminal.dispose();
  }
}
