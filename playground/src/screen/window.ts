// The program's window on the page: its latest picture, and the keys that are pressed in it.

import { create, createButton } from "../dom.js";
import { packSize, type Sender, WINDOW_OPENED } from "./mailbox.js";

const [KEY_DOWN, KEY_UP, CLOSE] = [1, 2, 3];

/** Those of `std.os.ui.window.consts` that are not a letter or a digit. */
const NAMED_KEYS = new Map([
  ["Space", 32],
  ["Escape", 256],
  ["Enter", 257],
  ["NumpadEnter", 257],
  ["ArrowRight", 262],
  ["ArrowLeft", 263],
  ["ArrowDown", 264],
  ["ArrowUp", 265],
]);

export class WindowView {
  readonly #title = create("span", "");
  readonly #close = createButton("", "×", () => this.#report(CLOSE, 0));
  readonly #canvas = create("canvas", "");
  readonly element = create("div", "window", create("div", "title", this.#title, this.#close));
  readonly #mailbox: Sender;
  readonly #held = new Set<number>();
  readonly #resizes = new ResizeObserver(() => this.measure());
  #isOpen = false;

  constructor(mailbox: Sender) {
    this.#mailbox = mailbox;
    this.#close.ariaLabel = "Close the window";
    this.#canvas.tabIndex = 0;
    this.#canvas.setAttribute("role", "application");
    this.#canvas.addEventListener("keydown", (event) => this.#onKeyDown(event));
    this.#canvas.addEventListener("keyup", ({ code }) => this.release(code));
    // The page will not hear of it when they are let go.
    this.#canvas.addEventListener("blur", () => {
      for (const key of this.#held) this.#report(KEY_UP, key);
      this.#held.clear();
    });
    this.element.append(this.#canvas);
    this.#resizes.observe(this.#canvas);
  }

  get isOpen(): boolean {
    return this.#isOpen;
  }

  open(title: string): void {
    this.#isOpen = true;
    this.#held.clear();
    this.#mailbox.add("windowEvents", WINDOW_OPENED);
    this.#title.textContent = title;
    this.#canvas.ariaLabel = title || "Window";
    this.#close.hidden = false;
    this.element.hidden = false;
  }

  /** The last picture stays, or a program that draws one frame and ends would show nothing. */
  close(): void {
    this.#isOpen = false;
    this.#close.hidden = true;
  }

  show(bitmap: ImageBitmap): void {
    if (this.#canvas.width !== bitmap.width) this.#canvas.width = bitmap.width;
    if (this.#canvas.height !== bitmap.height) this.#canvas.height = bitmap.height;
    this.#canvas.getContext("bitmaprenderer")?.transferFromImageBitmap(bitmap);
  }

  focus(): void {
    this.#canvas.focus();
  }

  measure(): void {
    const pixels = (length: number) => Math.round(length * devicePixelRatio);
    const { clientWidth: width, clientHeight: height } = this.#canvas;
    if (width > 0) this.#mailbox.set("windowSpace", packSize(pixels(width), pixels(height)));
  }

  /** Takes a `KeyboardEvent.code`, and tells whether the program has such a key. */
  press(code: string): boolean {
    const key = keyOf(code);
    if (key === undefined || !this.#isOpen) return false;
    if (!this.#held.has(key)) this.#report(KEY_DOWN, key);
    this.#held.add(key);
    return true;
  }

  release(code: string): void {
    const key = keyOf(code);
    if (key !== undefined && this.#held.delete(key)) this.#report(KEY_UP, key);
  }

  dispose(): void {
    this.#resizes.disconnect();
  }

  #onKeyDown(event: KeyboardEvent): void {
    const isShortcut = event.ctrlKey || event.metaKey || event.altKey;
    if (!isShortcut && this.press(event.code)) event.preventDefault();
  }

  #report(kind: number, key: number): void {
    this.#mailbox.add("windowEvents", (kind << 16) | key);
  }
}

function keyOf(code: string): number | undefined {
  return /^(?:Key|Digit)(.)$/.exec(code)?.[1]?.charCodeAt(0) ?? NAMED_KEYS.get(code);
}
