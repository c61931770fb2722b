// Measures calls in a session. docs/embedding.md gives the method.

import { type CompileResult, compile, createSession, frontend, specialize } from "nytrix";

const ROUNDS = 15;

/** Makes that many calls, and gives the sum of their results. */
type Loop = (calls: number) => number;

function wasmOf({ wasm, diagnostics }: CompileResult): Uint8Array<ArrayBuffer> {
  if (!wasm) throw new Error(diagnostics.map(({ rendered }) => rendered).join("\n"));
  return wasm;
}

/** The median nanoseconds of a call in each loop. They take turns, and must agree. */
function race(loops: Loop[], calls: number): number[] {
  const times = loops.map((): number[] => []);
  const sums = new Set<number>();
  for (let round = 0; round < ROUNDS; round++) {
    loops.forEach((loop, index) => {
      const start = performance.now();
      sums.add(loop(calls));
      times[index]?.push(((performance.now() - start) * 1e6) / calls);
    });
  }
  if (sums.size !== 1) throw new Error(`the sums differ: ${[...sums]}`);
  return times.map((all) => all.sort((a, b) => a - b)[ROUNDS >> 1] ?? Number.NaN);
}

async function bareAndSession(): Promise<number[]> {
  const exported = "module m(total)\nfn total(f64 price, f64 qty) f64 { price * qty }";
  const unused = new Proxy({}, { get: () => () => {} });
  const { instance } = await WebAssembly.instantiate(wasmOf(await compile(exported)), {
    nytrix_v1: unused,
  });
  const bare = instance.exports["export:total"] as (price: number, qty: number) => number;
  const bindings = { price: "f64", qty: "f64" };
  const session = await createSession<number>(wasmOf(await compile("price * qty", { bindings })));

  const bareLoop: Loop = (calls) => {
    let sum = 0;
    for (let qty = 0; qty < calls; qty++) sum += bare(9.5, qty);
    return sum;
  };
  const sessionLoop: Loop = (calls) => {
    let sum = 0;
    for (let qty = 0; qty < calls; qty++) sum += session.run({ price: 9.5, qty });
    return sum;
  };
  return race([sessionLoop, bareLoop], 2_000_000);
}

async function specializedAndWritten(): Promise<number[]> {
  const source = `mut balance = start
    for _ in range(360) { balance = balance * (1.0 + rate / 12.0) - start * 0.005 }
    balance`;
  const types = { start: "f64", rate: "f64" };
  const general = await frontend(source, { bindings: { start: "any", rate: "any" } });
  const { module } = await specialize(general.module ?? new Uint8Array(), { types });
  const builds = [
    await compile({ module: module ?? new Uint8Array() }),
    await compile(source, { bindings: types }),
  ];
  const loops = builds.map(async (build): Promise<Loop> => {
    const session = await createSession<number>(wasmOf(build));
    return (calls) => {
      let sum = 0;
      for (let start = 0; start < calls; start++) sum += session.run({ start, rate: 0.04 });
      return sum;
    };
  });
  return race(await Promise.all(loops), 20_000);
}

function report(title: string, [ours = 0, peer = 0]: number[], peerName: string): void {
  const times = `${ours.toFixed(1)} ns, ${peerName} ${peer.toFixed(1)} ns`;
  console.log(`${title}: ${times}, ${(ours / peer).toFixed(2)}x`);
}

report("a session call (bar 3x)", await bareAndSession(), "a bare export");
report("a specialized loop", await specializedAndWritten(), "written with types");
// Now the engine has seen several formulas go through the same code.
report("a session call among others", await bareAndSession(), "a bare export");
