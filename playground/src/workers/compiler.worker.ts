import { type CompileOptions, check, compile, initialize, inspect, type Project } from "nytrix";
import { explore } from "../pipeline/stages.js";

const tasks = {
  initialize: () => initialize(),
  check: (source: Project) => check(source),
  inspect,
  explore,
  async compile(source: Project, options: CompileOptions) {
    await initialize();
    const start = performance.now();
    const result = await compile(source, options);
    return { ...result, milliseconds: performance.now() - start };
  },
};

export type Tasks = typeof tasks;
export type Request = { id: number; task: keyof Tasks; inputs: unknown[] };
export type Reply = { id: number; value: unknown } | { id: number; error: unknown };

addEventListener("message", async ({ data: { id, task, inputs } }: MessageEvent<Request>) => {
  try {
    postMessage({ id, value: await Reflect.apply(tasks[task], undefined, inputs) } satisfies Reply);
  } catch (error) {
    postMessage({ id, error } satisfies Reply);
  }
});
