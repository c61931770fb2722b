// Cuts the compiler's dumps down to one function. It runs in the compiler's worker, since the dumps
// of all passes come to megabytes.

import { structuredPatch } from "diff";
import { type Counts, compile, type Import, type Pass, type Project } from "nytrix";
import type { Work } from "../project/index.js";

const TOP_LEVEL = "<top-level>";
/** Finding the shortest diff takes quadratic time. */
const MAX_EDITS = 1000;

export interface PassChange {
  name: string;
  /** Of the whole module. */
  before: Counts;
  after: Counts;
  /** Lines that start with `+`, `-` or a space. None if the function stayed as it was. */
  hunks: string[][];
}

export interface Stages {
  ok: boolean;
  ownFunctions: string[];
  libraryFunctions: string[];
  /** The function that was asked for, if the program has it, or else the top level. */
  chosen: string;
  ast: string | undefined;
  lowered: string | undefined;
  passes: PassChange[];
  optimized: string | undefined;
  wat: string | undefined;
  imports: Import[];
}

export async function explore(
  project: Project,
  optLevel: Work["optLevel"],
  wanted: string,
): Promise<Stages> {
  const { ok, dumps, imports } = await compile(project, {
    optLevel,
    dumps: ["ast", "rawNyir", "passes", "nyir", "wat"],
  });
  const lowered = nyirFunctions(dumps.rawNyir);
  const optimized = nyirFunctions(dumps.nyir);
  const all = new Map([...optimized, ...lowered]);
  const isLibrary = (name: string) => /^.*\).* library\b/.test(all.get(name) ?? "");
  const chosen = all.has(wanted) ? wanted : TOP_LEVEL;
  return {
    ok,
    ownFunctions: [...all.keys()].filter((name) => !isLibrary(name)).sort(),
    libraryFunctions: [...all.keys()].filter(isLibrary).sort(),
    chosen,
    ast: dumps.ast,
    lowered: lowered.get(chosen),
    passes: follow(chosen, lowered.get(chosen) ?? "", dumps.passes ?? []),
    optimized: optimized.get(chosen),
    wat: watFunction(dumps.wat ?? "", chosen),
    imports: imports ?? [],
  };
}

/** The text of each function that has a body, by name. */
function nyirFunctions(module = ""): Map<string, string> {
  const found = module.matchAll(/^fn @(.+?)\(.*\{\n[\s\S]*?^\}\n?/gm);
  return new Map(Array.from(found, ([text, name = ""]) => [name, `${text.trimEnd()}\n`]));
}

function watFunction(module: string, name: string): string | undefined {
  for (const [text, found] of module.matchAll(/^ {2}\(func \$"?(.+?)"? \(;[\s\S]*?^ {2}\)/gm)) {
    if (found === name) return text.replace(/^ {2}/gm, "");
  }
  return undefined;
}

function follow(chosen: string, lowered: string, passes: Pass[]): PassChange[] {
  let previous = lowered;
  return passes.map(({ name, before, after, nyir }) => {
    const current = nyirFunctions(nyir).get(chosen) ?? "";
    const hunks = diff(previous, current);
    previous = current;
    return { name, before, after, hunks };
  });
}

function diff(before: string, after: string): string[][] {
  const options = { context: 2, maxEditLength: MAX_EDITS };
  const patch = structuredPatch("", "", before, after, "", "", options);
  if (patch) return patch.hunks.map(({ lines }) => lines);
  return [[...markAll("-", before), ...markAll("+", after)]];
}

function markAll(sign: string, text: string): string[] {
  return text.match(/.+/g)?.map((line) => sign + line) ?? [];
}
