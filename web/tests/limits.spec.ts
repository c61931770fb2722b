// `run` under a timeout, a signal and a cap on memory: the same checks in Node and in Chromium.

import { expect } from "@playwright/test";
import * as inNode from "nytrix";
import { type Package, test } from "./fixtures.js";

async function build(source: string): Promise<number[]> {
  const { wasm, diagnostics } = await inNode.compile(`use std.core\n${source}`);
  if (!wasm) throw new Error(diagnostics.map(({ rendered }) => rendered).join("\n"));
  return [...wasm];
}

/** Long enough never to pass in a test. */
const PATIENT = { timeoutMs: 100_000 };

type Use<Input, Result> = (nytrix: Package, input: Input) => Promise<Result>;
type Evaluate = <Input, Result>(use: Use<Input, Result>, input: Input) => Promise<Result>;

function everywhere(title: string, body: (evaluate: Evaluate) => Promise<void>): void {
  test(`${title}, in Node`, () => body((use, input) => use(inNode, input)));
  test(`${title}, in Chromium`, ({ nytrix }) => body(nytrix.evaluate.bind(nytrix) as Evaluate));
}

async function runIn(evaluate: Evaluate, source: string, options: inNode.RunOptions) {
  const input = { wasm: await build(source), options };
  return evaluate(({ run }, { wasm, options }) => run(new Uint8Array(wasm), options), input);
}

everywhere("a timeout ends a loop or a sleep, and keeps the output", async (evaluate) => {
  for (const wait of ["while true {}", "use std.os.time\nmsleep(1000000)"]) {
    const source = `for i in range(3) { print(i) }\n${wait}`;
    expect(await runIn(evaluate, source, { timeoutMs: 500 })).toEqual({
      stdout: "0\n1\n2\n",
      stderr: "error: the program ran for over 500 ms\n",
      exitCode: 1,
      ending: "timeout",
    });
  }
});

everywhere("a timeout ends a flood of output", async (evaluate) => {
  const { stdout, ending } = await runIn(evaluate, "while true { print() }", { timeoutMs: 300 });
  expect(ending).toBe("timeout");
  expect(stdout).toMatch(/^\n+$/);
});

everywhere("a program ends in a worker as it does on the calling thread", async (evaluate) => {
  const programs: [string, inNode.RunOptions, inNode.Ending][] = [
    [
      'use std.os\nprint(argv(1), input())\neprint(env("E"))\nexit(3)',
      { args: ["a"], env: { E: "é" }, stdin: "b\n" },
      "exit",
    ],
    ['for i in range(50000) { print(i) }\npanic("late")', {}, "exit"],
    ["fn deep(int n) int { deep(n + 1) + 1 }\nprint(deep(0))", {}, "stack-overflow"],
    ['while true { print("é") }', { maxOutputBytes: 100_000 }, "output-limit"],
  ];
  for (const [source, options, ending] of programs) {
    const result = await runIn(evaluate, source, { ...options, ...PATIENT });
    expect(result).toEqual({ ...(await runIn(evaluate, source, options)), ending });
  }
  const withheld = runIn(evaluate, "print(input())", { capabilities: [], ...PATIENT });
  await expect(withheld).rejects.toThrow("was not granted");
});

everywhere("output streams, and a signal stops the program", async (evaluate) => {
  const heard = await evaluate(
    async ({ run }, wasm) => {
      const [controller, heard] = [new AbortController(), [] as unknown[]];
      const onOutput = (text: string) => heard.push(text) === 2 && controller.abort("enough");
      for (const _attempt of ["while it runs", "before it starts"]) {
        const running = run(new Uint8Array(wasm), { signal: controller.signal, onOutput });
        heard.push(await running.catch((reason) => reason));
      }
      return heard;
    },
    await build('for i in range(5) { print(f"{i}\\n", end="") }\nwhile true {}'),
  );
  expect(heard).toEqual(["0\n", "1\n", "enough", "enough"]);
});

everywhere("an error from onOutput stops the program and reaches the caller", async (evaluate) => {
  const running = evaluate(
    ({ run }, wasm) => {
      const onOutput = () => {
        throw new Error("mine");
      };
      return run(new Uint8Array(wasm), { timeoutMs: 100_000, onOutput });
    },
    await build("print(1)\nwhile true {}"),
  );
  await expect(running).rejects.toThrow("mine");
});

everywhere("memory ends at its cap", async (evaluate) => {
  const source = "mut kept = []\nfor i in range(40) { kept.append(bytes(1 << 20)) }\nprint(1)";
  for (const more of [{}, PATIENT]) {
    const within = (mebibytes: number) =>
      runIn(evaluate, source, { maxMemoryBytes: mebibytes << 20, ...more });
    expect(await within(32)).toMatchObject({ stderr: "error: out of memory\n", exitCode: 1 });
    expect(await within(64)).toMatchObject({ stdout: "1\n", exitCode: 0 });
  }
});

test("a stopped program's worker is gone", async ({ fresh, page }) => {
  const closed = page.waitForEvent("worker").then((worker) => worker.waitForEvent("close"));
  const wasm = await build("while true {}");
  await fresh.evaluate(({ run }, wasm) => run(new Uint8Array(wasm), { timeoutMs: 200 }), wasm);
  await closed;
});

test("a worker that cannot start is an error", async ({ fresh, page }) => {
  await page.route("**/worker.js", (route) => route.fulfill({ status: 404 }));
  const running = runIn(fresh.evaluate.bind(fresh) as Evaluate, "", PATIENT);
  await expect(running).rejects.toThrow("the program's worker failed");
});

test("a limit that cannot be kept is refused", async () => {
  const wasm = new Uint8Array(await build("print(1)"));
  const refusals: [BufferSource | WebAssembly.Module, unknown, string][] = [
    [wasm, { maxMemoryBytes: 0 }, "the module starts with"],
    [new WebAssembly.Module(wasm), { maxMemoryBytes: 2 ** 30 }, "needs the module as bytes"],
    [wasm.subarray(0, 20), { maxMemoryBytes: 2 ** 30 }, "WebAssembly.compile"],
    [wasm, { timeoutMs: 2 ** 31 }, "`timeoutMs` must be"],
    [wasm, { timeoutMs: 1, imports: () => ({}) }, "`imports` cannot reach the worker"],
    [wasm, { signal: new AbortController() }, "`signal` must be an AbortSignal"],
  ];
  for (const [module, options, message] of refusals) {
    await expect(inNode.run(module, options as inNode.RunOptions)).rejects.toThrow(message);
  }
});
