// Blocking reads and writes. A running program never returns to the event loop, which Node's
// streams need.

import { readSync, writeSync } from "node:fs";
import { sleep } from "../host/sleep.js";
import { codeOf, Failure, reasonFor } from "./failure.js";

export const Descriptor = { stdin: 0, stdout: 1, stderr: 2 } as const;

/** What a shell reports for a program that SIGPIPE ended. */
const CLOSED_PIPE_STATUS = 141;

const chunk = new Uint8Array(65_536);

/** Waits for some bytes. It gives none at the end. */
export function readSome(descriptor: number): Uint8Array {
  return whenReady(() => readWaiting(descriptor));
}

/** Undefined if the descriptor does not block, and has nothing yet. */
export function readWaiting(descriptor: number): Uint8Array | undefined {
  const size = attempt(() => readSync(descriptor, chunk));
  return size === undefined ? undefined : chunk.slice(0, size);
}

export function writeAll(descriptor: number, data: string | Uint8Array): void {
  const bytes = typeof data === "string" ? Buffer.from(data) : data;
  try {
    for (let written = 0; written < bytes.length; ) {
      written += whenReady(() => attempt(() => writeSync(descriptor, bytes, written)));
    }
  } catch (error) {
    if (codeOf(error) === "EPIPE") throw new Failure("", CLOSED_PIPE_STATUS);
    throw new Failure(`cannot write the output: ${reasonFor(error)}`);
  }
}

/** Writes to standard error, if anyone is listening. */
export function say(text: string | Uint8Array): void {
  try {
    writeAll(Descriptor.stderr, text);
  } catch {
    // There is nowhere else to complain.
  }
}

/** Undefined if the descriptor does not block, and is not ready. */
function attempt(transfer: () => number): number | undefined {
  try {
    return transfer();
  } catch (error) {
    // Windows reports the end of a pipe as an error.
    if (codeOf(error) === "EOF") return 0;
    if (codeOf(error) === "EAGAIN") return undefined;
    throw error;
  }
}

/** Another process, such as `npx`, may have made a shared descriptor non-blocking. */
function whenReady<T>(transfer: () => T | undefined): T {
  for (;;) {
    const result = transfer();
    if (result !== undefined) return result;
    sleep(1);
  }
}
