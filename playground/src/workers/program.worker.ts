import { type Ending, run, type Stream } from "nytrix/runtime";

/** More than this makes the page slow to lay out. */
const MAX_OUTPUT_BYTES = 100_000;

export type Job = { wasm: BufferSource; args: string[]; stdin: string };
export type Finish = { kind: "finish"; exitCode: number; ending: Ending; milliseconds: number };
export type Report =
  { kind: "output"; text: string; stream: Stream } | { kind: "error"; error: unknown } | Finish;

const report = (message: Report) => postMessage(message);

addEventListener("message", async ({ data: { wasm, args, stdin } }: MessageEvent<Job>) => {
  try {
    const start = performance.now();
    const { exitCode, ending } = await run(wasm, {
      args,
      stdin,
      maxOutputBytes: MAX_OUTPUT_BYTES,
      // Nothing is held back: if the program never returned, no timer here could send it later.
      onOutput: (text, stream) => report({ kind: "output", text, stream }),
    });
    report({ kind: "finish", exitCode, ending, milliseconds: performance.now() - start });
  } catch (error) {
    report({ kind: "error", error });
  }
});
