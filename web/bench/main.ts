// Measures the package's compiler beside AssemblyScript's. docs/npm.md gives the method.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { assemblyScript, type Compiler, nytrix, type Wasm } from "./compilers.js";

const COMPILERS = [nytrix, assemblyScript];
const WARM_UP_ROUNDS = 10;
const TIMED_ROUNDS = 15;

function gzippedKilobytes({ files }: Compiler): number {
  const download = Buffer.concat(files.map((file) => readFileSync(file)));
  return gzipSync(download, { level: 9 }).length / 1000;
}

function generated({ language }: Compiler): string {
  const command = ["tests/bench/gen-source", language, "1000"];
  return execFileSync("python3", command, { encoding: "utf8" });
}

/** The median milliseconds of each compiler. They take turns, so both meet the same load. */
async function race(sourceFor: (compiler: Compiler) => string): Promise<number[]> {
  const entrants = COMPILERS.map((compiler) => ({
    compiler,
    source: sourceFor(compiler),
    times: [] as number[],
  }));
  const outputs = new Set<string>();
  for (let round = 0; round < WARM_UP_ROUNDS + TIMED_ROUNDS; round++) {
    for (const { compiler, source, times } of entrants) {
      const [wasm, milliseconds] = await timed(() => compiler.compile(source));
      if (round >= WARM_UP_ROUNDS) times.push(milliseconds);
      outputs.add(await compiler.outputOf(wasm));
    }
  }
  if (outputs.size !== 1 || outputs.has("")) {
    throw new Error(
      `the programs must print one text, and printed ${JSON.stringify([...outputs])}`,
    );
  }
  return entrants.map(({ times }) => median(times));
}

async function timed(compile: () => Promise<Wasm>): Promise<[Wasm, number]> {
  const start = performance.now();
  return [await compile(), performance.now() - start];
}

function median(numbers: number[]): number {
  return [...numbers].sort((a, b) => a - b)[numbers.length >> 1] ?? Number.NaN;
}

function printRow(title: string, cells: string[]): void {
  console.log(title.padEnd(28) + cells.map((cell) => cell.padStart(12)).join(""));
}

interface Bar {
  text: string;
  isMet(ours: number, theirs: number): boolean;
}

const atMost = (limit: number): Bar => ({ text: `<= ${limit}`, isMet: (ours) => ours <= limit });
const timesAsFast = (ratio: number): Bar => ({
  text: `>= ${ratio}x`,
  isMet: (ours, theirs) => theirs / ours >= ratio,
});

function printFigures(title: string, [ours = 0, theirs = 0]: number[], bar: Bar): void {
  const figures = [ours.toFixed(1), theirs.toFixed(1), `${(theirs / ours).toFixed(1)}x`];
  printRow(title, [...figures, bar.text, bar.isMet(ours, theirs) ? "met" : "MISSED"]);
}

printRow("", [...COMPILERS.map(({ title }) => title), "ratio", "bar"]);
printFigures("compiler, gzipped (kB)", COMPILERS.map(gzippedKilobytes), atMost(950));
printFigures("1,000 lines, warm (ms)", await race(generated), timesAsFast(15));
printFigures("hello world, warm (ms)", await race(({ helloWorld }) => helloWorld), timesAsFast(20));
