// Runs a program in a worker. Ending its thread is the only way to stop WebAssembly from outside.

import { type End, failure } from "../host/execute.js";
import type { Output } from "../host/output.js";
import type { RunOptions } from "../host/run.js";
import { nodeModule } from "../node.js";
import { describe } from "../options.js";
import type { Job, Report } from "./worker.js";

export async function supervise(
  module: WebAssembly.Module,
  { timeoutMs, signal, onOutput: _, ...options }: RunOptions,
  output: Output,
): Promise<End> {
  signal?.throwIfAborted();
  const { promise, resolve, reject } = withResolvers<End>();
  const abort = () => reject(signal?.reason);
  const expire = () => resolve(failure("timeout", `the program ran for over ${timeoutMs} ms`));
  let timer: ReturnType<typeof setTimeout> | undefined;
  let mayDeliver = true;

  const receive = (report: Report): void => {
    if (report.kind === "start" && timeoutMs !== undefined) timer = setTimeout(expire, timeoutMs);
    if (report.kind === "end") {
      // The worker has changed a copy.
      options.folder?.clear();
      for (const [path, contents] of report.folder ?? []) options.folder?.set(path, contents);
      resolve(report.end);
    }
    if (report.kind === "error") reject(report.error);
    if (report.kind !== "output") return;
    try {
      for (const { stream, bytes } of report.batch) {
        if (mayDeliver && !signal?.aborted) output.write(stream, bytes);
      }
    } catch (error) {
      mayDeliver = false;
      reject(error);
    }
  };
  const worker = startWorker(receive, (cause) => {
    reject(new Error(`the program's worker failed: ${describe(cause)}`, { cause }));
  });

  try {
    signal?.addEventListener("abort", abort);
    worker.postMessage({ module, options, maxOutputBytes: output.limit });
    return await promise;
  } finally {
    signal?.removeEventListener("abort", abort);
    // Node delivers the last messages in this time.
    await worker.terminate();
    clearTimeout(timer);
    mayDeliver = false;
  }
}

interface Thread {
  postMessage(job: Job): void;
  terminate(): unknown;
}

function startWorker(receive: (report: Report) => void, fail: (cause: unknown) => void): Thread {
  const threads = nodeModule("node:worker_threads");
  if (threads) {
    // In two steps, or bundlers would copy the script as an asset too.
    const here = import.meta.url;
    // A worker inherits Node's flags, and refuses some, such as `--input-type`.
    const worker = new threads.Worker(new URL("./worker.js", here), { execArgv: [] });
    worker.on("message", receive);
    worker.on("error", fail);
    return worker;
  }
  // Bundlers recognize exactly this expression, and bundle the script.
  const worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
  worker.addEventListener("message", ({ data }) => receive(data));
  worker.addEventListener("error", ({ message }) => fail(message ?? "its script did not load"));
  return worker;
}

/** `Promise.withResolvers`, which Node 20 lacks. */
function withResolvers<T>() {
  let resolve!: (value: T) => void;
  let reject!: (reason: unknown) => void;
  const promise = new Promise<T>((...settlers) => {
    [resolve, reject] = settlers;
  });
  return { promise, resolve, reject };
}
