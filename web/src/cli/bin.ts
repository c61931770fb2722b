#!/usr/bin/env node
// The command `nytrix`. It works in a thread of its own, because only there can it choose the size
// of the stack, and a program may then recurse as deeply as under `ny`.

import { isatty } from "node:tty";
import { Worker } from "node:worker_threads";

// Only this thread hears that the terminal was resized.
const terminalSize = new Uint16Array(new SharedArrayBuffer(4));
if (isatty(1)) {
  const measure = () => terminalSize.set(process.stdout.getWindowSize());
  process.stdout.on("resize", measure);
  measure();
}

const thread = new Worker(new URL("./main.js", import.meta.url), {
  argv: process.argv.slice(2),
  workerData: { terminalSize },
  resourceLimits: { stackSizeMb: 128 },
  // It writes to the descriptors itself. Piping would have Node make them non-blocking.
  stdout: true,
  stderr: true,
});
thread.on("exit", (status) => {
  process.exitCode = status;
});
