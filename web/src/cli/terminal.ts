// The terminal of this process, if it has one. What a program does to it is undone when it ends.

import { isatty, ReadStream } from "node:tty";
import type { Stream } from "../host/output.js";
import { Descriptor, say, writeAll } from "./descriptors.js";

/** Plain text, the cursor, wrapping and the ordinary screen: what `tui_end` writes. */
const RESET = "\x1b[0m\x1b[?25h\x1b[?7h\x1b[?1049l";
const MOST_HELD_BYTES = 1 << 20;

export class Terminal {
  #keyboard: ReadStream | undefined;
  #isTaken = false;
  /** Standard error waits while the screen is taken, or it would vanish with it. */
  #held: Uint8Array[] = [];
  #heldBytes = 0;

  /** `measured` holds the columns and the rows, which another thread keeps current. */
  constructor(readonly measured: Uint16Array) {}

  /** As the import `terminal_size` gives it. */
  size(): number {
    const declared = Uint16Array.of(Number(process.env.COLUMNS), Number(process.env.LINES));
    const [columns = 0, rows = 0] = [this.measured, declared].find((it) => !it.includes(0)) ?? [];
    return (columns << 16) | rows;
  }

  setRaw(isRaw: boolean): void {
    if (isatty(Descriptor.stdin)) {
      this.#keyboard ??= new ReadStream(Descriptor.stdin).unref();
      this.#keyboard.setRawMode(isRaw);
    }
    this.#isTaken = isRaw;
    if (!isRaw) this.#release();
  }

  write(stream: Stream, bytes: Uint8Array): void {
    if (stream === "stdout" || !this.#isTaken) {
      writeAll(Descriptor[stream], bytes);
      return;
    }
    this.#held.push(bytes);
    this.#heldBytes += bytes.length;
    if (this.#heldBytes > MOST_HELD_BYTES) this.#release();
  }

  /** For a program that may have ended without `tui_end`. */
  restore(): void {
    if (!this.#isTaken) return;
    if (isatty(Descriptor.stdout)) writeAll(Descriptor.stdout, RESET);
    this.setRaw(false);
  }

  #release(): void {
    say(Buffer.concat(this.#held.splice(0)));
    this.#heldBytes = 0;
  }
}
