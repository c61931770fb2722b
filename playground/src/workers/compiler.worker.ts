import {
  type CompileOptions,
  check,
  compile,
  format,
  initialize,
  inspect,
  type Project,
} from "nytrix";
import compilerUrl from "nytrix/compiler.wasm?url";
import { explore } from "../pipeline/stages.js";

const tasks = {
  initialize: () => {},
  check: (source: Project) => check(source),
  format,
  inspect,
  explore,
  async compile(source: Project, options: CompileOptions) {
    const start = performance.now();
    const result = await compile(source, options);
    return { ...result, milliseconds: performance.now() - start };
  },
};

export type Tasks = typeof tasks;
export type Request = { id: number; task: keyof Tasks; inputs: unknown[] };
export type Reply = { id: number; value: unknown } | { id: number; error: unknown };
export type Progress = { fraction: number };

let loading: Promise<void> | undefined;

async function load(): Promise<void> {
  try {
    await initialize({ wasm: await download() });
  } catch (cause) {
    // The next task tries again.
    loading = undefined;
    throw new Error(`cannot load the Nytrix compiler: ${(cause as Error).message}`, { cause });
  } finally {
    postMessage({ fraction: 1 } satisfies Progress);
  }
}

/** `Content-Length` would not do for the total: it counts the bytes as they were compressed. */
async function download(): Promise<WebAssembly.Module> {
  const { ok, status, body } = await fetch(compilerUrl);
  if (!ok || !body) throw new Error(`the server answered with status ${status}`);
  let received = 0;
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      received += chunk.length;
      postMessage({ fraction: received / COMPILER_BYTES } satisfies Progress);
      controller.enqueue(chunk);
    },
  });
  const headers = { "Content-Type": "application/wasm" };
  return WebAssembly.compileStreaming(new Response(body.pipeThrough(counter), { headers }));
}

addEventListener("message", async ({ data: { id, task, inputs } }: MessageEvent<Request>) => {
  try {
    loading ??= load();
    await loading;
    postMessage({ id, value: await Reflect.apply(tasks[task], undefined, inputs) } satisfies Reply);
  } catch (error) {
    postMessage({ id, error } satisfies Reply);
  }
});
