// The page's side of the compiler's worker.

import type { Progress, Reply, Request, Tasks } from "./compiler.worker.js";

export class Compiler {
  readonly #waiting = new Map<number, (reply: Reply) => void>();
  readonly #onProgress: (fraction: number) => void;
  #worker: Worker | undefined;
  #nextId = 0;

  /** `onProgress` hears how much of the compiler has come, and 1 when no more will. */
  constructor(onProgress: (fraction: number) => void) {
    this.#onProgress = onProgress;
  }

  call<Task extends keyof Tasks>(
    task: Task,
    ...inputs: Parameters<Tasks[Task]>
  ): Promise<Awaited<ReturnType<Tasks[Task]>>> {
    const id = this.#nextId++;
    this.#worker ??= this.#start();
    this.#worker.postMessage({ id, task, inputs } satisfies Request);
    return new Promise((resolve, reject) => {
      this.#waiting.set(id, (reply) => {
        if ("error" in reply) reject(reply.error);
        else resolve(reply.value as Awaited<ReturnType<Tasks[Task]>>);
      });
    });
  }

  #start(): Worker {
    const worker = new Worker(new URL("./compiler.worker.ts", import.meta.url), { type: "module" });
    worker.addEventListener("message", ({ data }: MessageEvent<Reply | Progress>) => {
      if ("id" in data) this.#answer(data);
      else this.#onProgress(data.fraction);
    });
    worker.addEventListener("error", () => {
      // The next call starts another.
      worker.terminate();
      this.#worker = undefined;
      this.#onProgress(1);
      const error = new Error("the compiler's worker could not be started");
      for (const id of this.#waiting.keys()) this.#answer({ id, error });
    });
    return worker;
  }

  #answer(reply: Reply): void {
    this.#waiting.get(reply.id)?.(reply);
    this.#waiting.delete(reply.id);
  }
}
