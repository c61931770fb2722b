// What a user of the package does, in any place where it runs.

import { compile, instantiate, run } from "nytrix";

export async function scenario() {
  const { wasm: square } = await compile("module m(square)\nfn square(int x) int { x * x }");
  const { wasm: endless } = await compile('use std.core\nprint("started")\nwhile true {}');
  const controller = new AbortController();
  const onOutput = () => controller.abort("aborted");
  return {
    square: (await instantiate(square)).exports.square(21),
    capped: (await run(square, { maxMemoryBytes: 2 ** 26 })).exitCode,
    timedOut: (await run(endless, { timeoutMs: 50 })).ending,
    aborted: await run(endless, { signal: controller.signal, onOutput }).catch((reason) => reason),
  };
}
