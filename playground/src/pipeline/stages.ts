// Cuts the compiler's dumps down to one stage of one function. It runs in the compiler's worker,
// since the dumps of all passes come to megabytes.

import {
  type CheckResult,
  type CompileOptions,
  type CompileResult,
  type Counts,
  compile,
  type Dumps,
  type Pass,
} from "nytrix";
import { compileToNyir } from "../../../web/dist/compile.js";
import { ENTRY, projectOf, type Work } from "../project/index.js";
import { machineCode, type NativeTarget } from "./backends.js";
import { diff } from "./diff.js";
import { type Graph, layOut, MAX_BLOCKS } from "./layout.js";
import type { Line } from "./line.js";
import { outline } from "./tree.js";

const TOP_LEVEL = "<top-level>";
/** More than this makes the page slow to lay out. */
const MAX_LINES = 4000;
const GONE = "The module does not have this function: it was inlined, or is never called.";
const NOT_YET = "This function joins the module after lowering.";

/** What each stage needs, besides the two dumps that name the functions. */
const DUMPS = {
  ast: ["ast"],
  lowered: [],
  loweredGraph: [],
  passes: ["passes"],
  optimized: [],
  optimizedGraph: [],
  wat: ["wat"],
  imports: [],
} satisfies Record<string, (keyof Dumps)[]>;

type WasmStage = keyof typeof DUMPS;
export type Stage = WasmStage | NativeTarget;

export interface PassChange {
  name: string;
  /** Of the whole module. */
  before: Counts;
  after: Counts;
  /** Lines that start with `+`, `-` or a space. None if the function stayed as it was. */
  hunks: Line[][];
}

export type View =
  | { kind: "note"; text: string }
  | { kind: "listing"; lines: Line[] }
  | { kind: "passes"; passes: PassChange[] }
  | { kind: "graph"; graph: Graph };

export interface Exploration {
  ownFunctions: string[];
  libraryFunctions: string[];
  /** The function that was asked for, if the program has it, or else the top level. */
  chosen: string;
  view: View;
}

export function explore(work: Work, stage: Stage, wanted: string): Promise<Exploration> {
  const isNative = stage === "x86_64-linux" || stage === "aarch64-linux";
  return isNative ? exploreNative(work, stage, wanted) : exploreWasm(work, stage, wanted);
}

async function exploreWasm(work: Work, stage: WasmStage, wanted: string): Promise<Exploration> {
  const build = await compile(projectOf(work.files), optionsFor(work, DUMPS[stage]));
  const menu = menuOf(build.dumps, wanted);
  return { ...menu, view: viewOf(stage, work, build, menu.chosen) };
}

async function exploreNative(
  work: Work,
  target: NativeTarget,
  wanted: string,
): Promise<Exploration> {
  const build = await compileToNyir(projectOf(work.files), target, optionsFor(work, []));
  const menu = menuOf(build.dumps, wanted);
  if (build.dumps.nyir === undefined) return { ...menu, view: refusal(build, target) };
  const code = routine(await machineCode(build.dumps.nyir, target), menu.chosen);
  return { ...menu, view: listing(linkedLines(code), GONE) };
}

function optionsFor({ optLevel }: Work, dumps: (keyof Dumps)[]): CompileOptions {
  return { optLevel, dumps: ["rawNyir", "nyir", ...dumps], sourceLines: true };
}

function menuOf({ nyir, rawNyir }: Dumps, wanted: string): Omit<Exploration, "view"> {
  const all = new Map([...functionsOf(nyir), ...functionsOf(rawNyir)]);
  const isLibrary = (name: string) => /^.*\).* library\b/.test(all.get(name) ?? "");
  return {
    ownFunctions: [...all.keys()].filter((name) => !isLibrary(name)).sort(),
    libraryFunctions: [...all.keys()].filter(isLibrary).sort(),
    chosen: all.has(wanted) ? wanted : TOP_LEVEL,
  };
}

/** Running the program would not show an error that only this target has. */
function refusal({ diagnostics }: CheckResult, target: NativeTarget): View {
  const error = diagnostics.find(({ severity }) => severity === "error");
  const place = error?.range ? `${error.file}:${error.range.start.line}: ` : "";
  return note(`The playground cannot compile this for ${target}: ${place}${error?.message}.`);
}

function viewOf(stage: WasmStage, { files }: Work, build: CompileResult, chosen: string): View {
  const { ok, dumps, imports } = build;
  if (stage === "ast" && dumps.ast) {
    const source = files.find(({ name }) => name === ENTRY)?.text ?? "";
    return listing(outline(dumps.ast, source, chosen), "The file has no statements.");
  }
  if (stage === "ast" || !ok) return note("The program has errors. Run it to see them.");
  switch (stage) {
    case "lowered":
      return listing(codeOf(dumps.rawNyir, chosen), NOT_YET);
    case "loweredGraph":
      return graph(codeOf(dumps.rawNyir, chosen), NOT_YET);
    case "passes":
      return follow(chosen, codeOf(dumps.rawNyir, chosen), dumps.passes ?? []);
    case "optimized":
      return listing(codeOf(dumps.nyir, chosen), GONE);
    case "optimizedGraph":
      return graph(codeOf(dumps.nyir, chosen), GONE);
    case "wat":
      return listing(plainLines(watFunction(dumps.wat ?? "", chosen)), GONE);
    case "imports": {
      const lines = imports.map(({ module, name }) => ({ text: `${module}.${name}` }));
      return listing(lines, "The module needs nothing from its host.");
    }
  }
}

function note(text: string): View {
  return { kind: "note", text };
}

function listing(lines: Line[], ifEmpty: string): View {
  return lines.length === 0 ? note(ifEmpty) : { kind: "listing", lines: shorten(lines) };
}

function graph(code: Line[], ifEmpty: string): View {
  if (code.length === 0) return note(ifEmpty);
  const laidOut = code.length <= MAX_LINES && layOut(code);
  if (laidOut) return { kind: "graph", graph: laidOut };
  return note(`It is too large to draw: over ${MAX_BLOCKS} blocks, or ${MAX_LINES} instructions.`);
}

function shorten(lines: Line[]): Line[] {
  if (lines.length <= MAX_LINES) return lines;
  return [...lines.slice(0, MAX_LINES), { text: `… and ${lines.length - MAX_LINES} more lines` }];
}

function plainLines(text: string): Line[] {
  return Array.from(text.match(/.+/g) ?? [], (line) => ({ text: line }));
}

/** The text of each function that has a body, by name. */
function functionsOf(module = ""): Map<string, string> {
  const found = module.matchAll(/^fn @(.+?)\(.*\{\n[\s\S]*?^\}/gm);
  return new Map(Array.from(found, ([text, name = ""]) => [name, text]));
}

function codeOf(module: string | undefined, name: string): Line[] {
  return linkedLines(functionsOf(module).get(name) ?? "");
}

/** Takes the source line off each instruction, and a call's site, which is that as a number. */
function linkedLines(instructions: string): Line[] {
  return plainLines(instructions).map(({ text }) => {
    const [, code, file = "", line] = /^(.*?)(?: !\d+)? ; (.*):(\d+)$/.exec(text) ?? [];
    return code === undefined ? { text } : { text: code, source: { file, line: Number(line) } };
  });
}

function watFunction(module: string, name: string): string {
  for (const [text, found] of module.matchAll(/^ {2}\(func \$"?(.+?)"? \(;[\s\S]*?^ {2}\)/gm)) {
    if (found === name) return text.replace(/^ {2}/gm, "");
  }
  return "";
}

function routine(listing: string, name: string): string {
  return listing.split("\n\n").find((text) => text.startsWith(`${name}:\n`)) ?? "";
}

function follow(chosen: string, lowered: Line[], passes: Pass[]): View {
  let previous = lowered;
  const changes = passes.map(({ name, before, after, nyir }) => {
    const current = codeOf(nyir, chosen);
    const hunks = diff(previous, current).map(shorten);
    previous = current;
    return { name, before, after, hunks };
  });
  return { kind: "passes", passes: changes };
}
