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

const REPAYMENT = `mut balance = start
  for _ in range(360) { balance = balance * (1.0 + rate / 12.0) - start * 0.005 }
  balance`;

const SPREAD = `mut total = start
  for a in points { for b in points { total += (a - b) * (a - b) } }
  total`;

/** The formula has the binding `start`, a float, and the one `other`. */
async function specializedAndWritten(
  source: string,
  other: { name: string; type: string; value: unknown },
  calls: number,
): Promise<number[]> {
  const types = { start: "f64", [other.name]: other.type };
  const general = await frontend(source, { bindings: { start: "any", [other.name]: "any" } });
  const { module } = await specialize(general.module ?? new Uint8Array(), { types });
  const builds = [
    await compile({ module: module ?? new Uint8Array() }),
    await compile(source, { bindings: types }),
  ];
  const loops = builds.map(async (build): Promise<Loop> => {
    const session = await createSession<number>(wasmOf(build));
    const values = { start: 0, [other.name]: other.value };
    return (count) => {
      let sum = 0;
      for (values.start = 0; values.start < count; values.start++) sum += session.run(values);
      return sum;
    };
  });
  return race(await Promise.all(loops), calls);
}

async function interruptibleAndPlain(points: number[]): Promise<number[]> {
  const source = `module m(spread)\nfn spread(f64 start, list<f64> points) f64 { ${SPREAD} }`;
  const loops = [true, false].map(async (interruptible): Promise<Loop> => {
    const session = await createSession(wasmOf(await compile(source, { interruptible })));
    return (calls) => {
      let sum = 0;
      for (let at = 0; at < calls; at++) sum += Number(session.call("spread", at, points));
      return sum;
    };
  });
  return race(await Promise.all(loops), 200);
}

function report(title: string, [ours = 0, peer = 0]: number[], peerName: string): void {
  const times = `${ours.toFixed(1)} ns, ${peerName} ${peer.toFixed(1)} ns`;
  console.log(`${title}: ${times}, ${(ours / peer).toFixed(2)}x`);
}

report("a session call (bar 3x)", await bareAndSession(), "a bare export");
const rate = { name: "rate", type: "f64", value: 0.04 };
report("a specialized loop", await specializedAndWritten(REPAYMENT, rate, 20_000), "with types");
const samples = Array.from({ length: 300 }, (_, index) => index / 7);
const points = { name: "points", type: "list<f64>", value: samples };
report("a specialized list", await specializedAndWritten(SPREAD, points, 200), "with types");
report("an interruptible loop", await interruptibleAndPlain(samples), "without steps");
// Now the engine has seen several formulas go through the same code.
report("a session call among others", await bareAndSession(), "a bare export");
