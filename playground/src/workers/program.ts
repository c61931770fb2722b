// Runs a program in a worker of its own, because only ending the worker stops an endless loop.

import type { Stream } from "nytrix";
import type { Finish, Job, Report } from "./program.worker.js";

export function runProgram(
  job: Job,
  onOutput: (text: string, stream: Stream) => void,
  signal: AbortSignal,
): Promise<Finish> {
  const worker = new Worker(new URL("./program.worker.ts", import.meta.url), { type: "module" });
  const finished = new Promise<Finish>((resolve, reject) => {
    signal.addEventListener("abort", () => reject(signal.reason));
    worker.addEventListener("error", () => reject(new Error("the program could not be started")));
    worker.addEventListener(
      "message",
      ({ data: report }: MessageEvent<Report>) => {
        if (report.kind === "output") onOutput(report.text, report.stream);
        else if (report.kind === "finish") resolve(report);
        else reject(report.error);
      },
      { signal },
    );
    worker.postMessage(job);
  });
  return finished.finally(() => worker.terminate());
}
