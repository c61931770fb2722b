// Runs a program in a worker of its own, because only ending the worker stops an endless loop.

import type { OutputPane } from "../output/index.js";
import type { Screen } from "../screen/index.js";
import type { Finish, Job, Report, Start } from "./program.worker.js";

/** `worker` is a new one for `program.worker.ts`. */
export function runProgram(
  worker: Worker,
  job: Job,
  { output, screen }: { output: OutputPane; screen: Screen | undefined },
  signal: AbortSignal,
): Promise<Finish> {
  const finished = new Promise<Finish>((resolve, reject) => {
    signal.addEventListener("abort", () => reject(signal.reason));
    worker.addEventListener("error", () => reject(new Error("the program could not be started")));
    worker.addEventListener(
      "message",
      ({ data: report }: MessageEvent<Report>) => {
        if (report.kind === "output") output.write(report.text, report.stream);
        else if (report.kind === "finish") resolve(report);
        else if (report.kind === "error") reject(report.error);
        else screen?.show(report);
      },
      { signal },
    );
    worker.postMessage({ ...job, mailbox: screen?.mailbox.cells } satisfies Start);
    screen?.mailbox.connect(worker);
  });
  return finished.finally(() => {
    worker.terminate();
    screen?.finish();
  });
}
