// The page's side of the compiler's worker.

import type { Reply, Request, Tasks } from "./compiler.worker.js";

export class Compiler {
  readonly #waiting = new Map<number, (reply: Reply) => void>();
  #worker: Worker | undefined;
  #nextId = 0;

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
    worker.addEventListener("message", ({ data }: MessageEvent<Reply>) => this.#answer(data));
    worker.addEventListener("error", () => {
      // The next call starts another.
      worker.terminate();
      this.#worker = undefined;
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
