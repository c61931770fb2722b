// The host functions of the terminal and the window, in the program's worker. They never get far
// ahead of the page, so no program can bury it in frames.

import type { ImportReplacer } from "nytrix/runtime";
import {
  canReachProgram,
  packSize,
  Receiver,
  unpackSize,
  type Waiting,
  WINDOW_OPENED,
} from "./mailbox.js";
import { paint } from "./painter.js";

/** The page counts each once it has shown it. A window without a title is one that has closed. */
export type Update =
  | { kind: "terminal"; isOpen: boolean }
  | { kind: "text"; pieces: Uint8Array[] }
  | { kind: "window"; title: string | undefined }
  | { kind: "picture"; bitmap: ImageBitmap };

type BuiltIn = Parameters<ImportReplacer>[0];
type View = Parameters<ImportReplacer>[1];

const STDOUT = 1;
const MAX_UNSHOWN = 16;
const MAX_HELD_BYTES = 16_384;
const MAX_TITLE_BYTES = 200;
const FRAME_NANOSECONDS = 16_000_000n;

export class Devices {
  readonly #mailbox: Receiver;
  readonly #send: (update: Update, transfer?: Transferable[]) => void;
  readonly #builtIn: BuiltIn;
  readonly #view: View;
  #sent = 0;
  #assumedShown = 0;
  #isTerminalOpen = false;
  #held: Uint8Array[] = [];
  #heldBytes = 0;
  #windowSize = 0;

  constructor(
    cells: Int32Array,
    send: (update: Update, transfer?: Transferable[]) => void,
    builtIn: BuiltIn,
    view: View,
  ) {
    this.#mailbox = new Receiver(cells);
    this.#send = send;
    this.#builtIn = builtIn;
    this.#view = view;
  }

  imports(): ReturnType<ImportReplacer> {
    const waiting = <Args extends unknown[]>(steps: (...args: Args) => Waiting<unknown>) =>
      this.#mailbox.toImport(steps.bind(this) as typeof steps);
    return {
      write: waiting(this.#write),
      read: waiting(this.#read),
      input_ready: waiting(this.#inputReady),
      sleep: waiting(this.#sleep),
      terminal_size: waiting(this.#terminalSize),
      terminal_mode: waiting(this.#setTerminalMode),
      terminal_draw: waiting(this.#drawTerminal),
      window_open: waiting(this.#openWindow),
      window_size: () => this.#windowSize,
      window_draw: waiting(this.#drawWindow),
      window_event: waiting(this.#windowEvent),
      window_close: () => this.#closeWindow(),
    };
  }

  /** Sends the text that was held back, as it must be when the program ends. */
  sendHeld(): void {
    if (this.#held.length === 0) return;
    this.#sent++;
    this.#send({ kind: "text", pieces: this.#held.splice(0) });
    this.#heldBytes = 0;
  }

  #unshown(): number {
    return this.#sent - Math.max(this.#mailbox.get("shown"), this.#assumedShown);
  }

  *#waitForPage(allowedUnshown: number): Waiting {
    while (this.#unshown() > allowedUnshown) {
      if (canReachProgram) {
        yield "change";
      } else {
        this.#builtIn.sleep?.(FRAME_NANOSECONDS);
        this.#assumedShown = this.#sent;
      }
    }
  }

  *#flush(): Waiting {
    if (this.#held.length > 0) yield* this.#waitForPage(MAX_UNSHOWN - 1);
    this.sendHeld();
  }

  *#hold(bytes: Uint8Array): Waiting {
    for (let start = 0; start < bytes.length; start += MAX_HELD_BYTES) {
      const piece = bytes.slice(start, start + MAX_HELD_BYTES);
      this.#held.push(piece);
      this.#heldBytes += piece.length;
      if (this.#heldBytes >= MAX_HELD_BYTES) yield* this.#flush();
    }
  }

  *#write(stream: number, data: number, size: number): Waiting {
    if (stream !== STDOUT || !this.#isTerminalOpen) {
      this.#builtIn.write?.(stream, data, size);
      return;
    }
    yield* this.#hold(this.#view(data, size));
    if (this.#unshown() < MAX_UNSHOWN) this.sendHeld();
  }

  *#sleep(nanoseconds: bigint): Waiting {
    yield* this.#flush();
    this.#builtIn.sleep?.(nanoseconds);
  }

  /** The keyboard is standard input only while the terminal is on show. */
  #hasKeyboard(): boolean {
    return this.#isTerminalOpen && canReachProgram;
  }

  *#inputReady(): Waiting<boolean> {
    yield* this.#flush();
    if (!this.#hasKeyboard()) return true;
    if (!this.#mailbox.has("typed")) yield "arrivals";
    return this.#mailbox.has("typed");
  }

  *#read(data: number, capacity: number): Waiting<unknown> {
    yield* this.#flush();
    if (!this.#hasKeyboard()) return this.#builtIn.read?.(data, capacity);
    while (!this.#mailbox.has("typed")) yield "change";
    const buffer = this.#view(data, capacity);
    let size = 0;
    while (size < buffer.length && this.#mailbox.has("typed")) {
      buffer[size++] = this.#mailbox.take("typed");
    }
    return size;
  }

  *#terminalSize(): Waiting<number> {
    yield "arrivals";
    return this.#mailbox.get("terminalSize");
  }

  *#setTerminalMode(raw: number): Waiting {
    const isOpen = raw !== 0;
    if (isOpen === this.#isTerminalOpen) return;
    yield* this.#flush();
    this.#isTerminalOpen = isOpen;
    yield* this.#show({ kind: "terminal", isOpen });
  }

  *#drawTerminal(data: number, size: number): Waiting {
    yield* this.#setTerminalMode(1);
    yield* this.#hold(this.#view(data, size));
    yield* this.#flush();
    yield* this.#waitForPage(0);
  }

  *#openWindow(width: number, height: number, title: number, size: number): Waiting<boolean> {
    if (typeof OffscreenCanvas === "undefined") return false;
    this.#windowSize = packSize(Math.max(width, 1), Math.max(height, 1));
    const text = new TextDecoder().decode(this.#view(title, size).subarray(0, MAX_TITLE_BYTES));
    yield* this.#show({ kind: "window", title: text });
    // Those before the mark were meant for an earlier window.
    while (this.#mailbox.has("windowEvents")) {
      if (this.#mailbox.take("windowEvents") === WINDOW_OPENED) break;
    }
    return true;
  }

  *#drawWindow(commands: number, size: number): Waiting {
    if (this.#windowSize === 0) return;
    yield* this.#flush();
    const space = unpackSize(this.#mailbox.get("windowSpace"));
    const bitmap = paint(this.#view(commands, size), unpackSize(this.#windowSize), space);
    yield* this.#show({ kind: "picture", bitmap }, [bitmap]);
  }

  *#windowEvent(): Waiting<number> {
    if (!this.#mailbox.has("windowEvents")) yield "arrivals";
    return this.#mailbox.take("windowEvents");
  }

  #closeWindow(): void {
    if (this.#windowSize === 0) return;
    this.#windowSize = 0;
    this.#sent++;
    this.#send({ kind: "window", title: undefined });
  }

  *#show(update: Update, transfer?: Transferable[]): Waiting {
    this.#sent++;
    this.#send(update, transfer);
    yield* this.#waitForPage(0);
  }
}
