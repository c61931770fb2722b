import { type Ending, type ImportReplacer, run, type Stream } from "nytrix/runtime";
import { Devices, type Update } from "../screen/devices.js";

/** More than this makes the page slow to lay out. */
const MAX_OUTPUT_BYTES = 100_000;
/** A browser may close a tab that takes more. */
const MAX_MEMORY_BYTES = 2 ** 30;

export type Job = { wasm: BufferSource; args: string[]; stdin: string };
/** The first message. Any later ones are for the mailbox, which only a program that draws has. */
export type Start = Job & { mailbox: Int32Array | undefined };
export type Finish = { kind: "finish"; exitCode: number; ending: Ending; milliseconds: number };
export type Report =
  | { kind: "output"; text: string; stream: Stream }
  | { kind: "error"; error: unknown }
  | Update
  | Finish;

function report(message: Report, transfer: Transferable[] = []): void {
  postMessage(message, { transfer });
}

async function work({ wasm, args, stdin, mailbox }: Start): Promise<void> {
  let devices: Devices | undefined;
  let start = 0;
  const imports: ImportReplacer = (builtIn, view) => {
    // The module has been loaded, and is about to run.
    start = performance.now();
    devices = mailbox && new Devices(mailbox, report, builtIn, view);
    return devices?.imports() ?? {};
  };
  try {
    const { exitCode, ending } = await run(wasm, {
      args,
      stdin,
      imports,
      maxOutputBytes: MAX_OUTPUT_BYTES,
      maxMemoryBytes: MAX_MEMORY_BYTES,
      // Nothing is held back: if the program never returned, no timer here could send it later.
      onOutput: (text, stream) => report({ kind: "output", text, stream }),
    });
    devices?.sendHeld();
    report({ kind: "finish", exitCode, ending, milliseconds: performance.now() - start });
  } catch (error) {
    report({ kind: "error", error });
  }
}

addEventListener("message", ({ data }: MessageEvent<Start>) => work(data), { once: true });
