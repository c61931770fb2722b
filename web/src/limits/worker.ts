// The script of the worker in which a program runs when it may have to be stopped.

import { type Batch, Batches, batchedFunctions } from "../host/batches.js";
import { type End, execute } from "../host/execute.js";
import { OutputLimit, type Stream } from "../host/output.js";
import { newProcess, type ProcessOptions } from "../host/process.js";
import { nodeModule } from "../node.js";

export interface Job {
  module: WebAssembly.Module;
  options: Omit<ProcessOptions, "onOutput">;
  maxOutputBytes: number;
}

export type Report =
  | { kind: "start" }
  | { kind: "output"; batch: Batch }
  | { kind: "end"; end: End; folder: ProcessOptions["folder"] }
  | { kind: "error"; error: unknown };

async function work(job: Job, report: (report: Report) => void): Promise<void> {
  const batches = new Batches((batch) => report({ kind: "output", batch }));
  const process = newProcess(job.options, limited(batches, job.maxOutputBytes));
  const functions = batchedFunctions(process, batches);
  try {
    report({ kind: "start" });
    const end = await execute(job.module, functions, process, job.options.capabilities);
    batches.flush();
    report({ kind: "end", end, folder: job.options.folder });
  } catch (error) {
    report({ kind: "error", error });
  }
}

/** Without a limit on this side, a program could fill the memory with unread messages. */
function limited(batches: Batches, limit: number) {
  let left = limit;
  return {
    write(stream: Stream, bytes: Uint8Array): void {
      batches.write(stream, bytes.subarray(0, left));
      left -= bytes.length;
      if (left < 0) throw new OutputLimit(limit);
    },
  };
}

const port = nodeModule("node:worker_threads")?.parentPort;
if (port) port.on("message", (job: Job) => work(job, (report) => port.postMessage(report)));
else addEventListener("message", ({ data }) => work(data, (report) => postMessage(report)));
